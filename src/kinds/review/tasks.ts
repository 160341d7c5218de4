import { parseDocument } from "../../input/document.ts";
import { collectProblems, type Problem, tryOrUndefined } from "../../input/error.ts";
import { canonicalJson, compareText, hashOf } from "../../input/hash.ts";
import { counted } from "../../input/words.ts";
import { seededRandom, shuffled } from "../../stats/random.ts";
import { readContent } from "../../task/fixture.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import type { Answers, KindTasks, TrialPlan } from "../task.ts";
import { proveDefects } from "./check.ts";
import { buildKey, listEdits } from "./key.ts";
import { checkSpecAlone, loadReviewTask, type ReviewTask, readShownFixture } from "./load.ts";
import { type ReviewOptions, reviewOptions } from "./options.ts";
import { type ReviewSpec, reviewSpecSchema } from "./spec.ts";
import { checkAgainstStored } from "./stored-checks.ts";
import { CONTROL } from "./types.ts";
import { buildVariant } from "./variant.ts";

export const reviewTasks: KindTasks = {
  schema: reviewSpecSchema,
  options: reviewOptions,
  answers: (document) => readAnswers(parseDocument(document, reviewSpecSchema)),
  async checkAnswers(document, { hash, files, blobs }) {
    const spec = parseDocument(document, reviewSpecSchema);
    const fixture = await readShownFixture(document, spec);
    if (fixture && hashTask(readAnswers(spec), fixture) === hash) {
      const problems: Problem[] = [];
      await collectProblems(problems, () => loadReviewTask(document, []));
      return problems;
    }
    // Damaged copies are no fault of the key, and scoring reports them.
    const ofStored = files && tryOrUndefined(() => checkAgainstStored(document, buildKey(spec), files, blobs));
    return [...checkSpecAlone(document, spec), ...(ofStored || [])];
  },
  async load(document, exclude) {
    const task = await loadReviewTask(document, exclude);
    const answers = readAnswers(task.spec);
    const scope = new Set(task.planted.layout.scope.map(({ path }) => path));
    const bytes = task.fixture.files.reduce((sum, file) => sum + (scope.has(file.path) ? file.size : 0), 0);
    const { check, sample } = task.spec;
    const edits = listEdits(task.key);
    // Trials in a row often plant the same defects, so the last plan of each arm is kept.
    const latest = new Map<string, { id: string; plan: TrialPlan }>();
    return {
      ...answers,
      kind: "review",
      document,
      fixture: task.fixture,
      hash: hashTask(answers, task.fixture),
      warnings: task.warnings,
      size: { files: scope.size, bytes, defects: task.key.defects.length },
      sizeText: `${counted(task.key.defects.length, "defect")}, ${counted(scope.size, task.fixture.change ? "changed file" : "file")} in scope`,
      arms(setup) {
        const { control }: ReviewOptions = setup.options;
        return control && edits.length > 0 ? ["", CONTROL] : [""];
      },
      planTrial(seed, arm) {
        const planted = arm === CONTROL ? [] : shuffled(edits, seededRandom(seed)).slice(0, sample).sort(compareText);
        const id = planted.join();
        const known = latest.get(arm);
        const plan = known?.id === id ? known.plan : buildTrialPlan(task, planted);
        latest.set(arm, { id, plan });
        return plan;
      },
      findWeaknesses: async () => (await import("./weakness/index.ts")).findWeaknesses(task, document),
      ...(check !== undefined && { prove: (options) => proveDefects(task, document, check, options) }),
    };
  },
};

/**
 * `asked` leaves out the instructions that overclaim adds to the prompt, and `maxFindings`. Otherwise a new release or a
 * changed threshold would stop a folder from being resumed.
 */
function readAnswers(spec: ReviewSpec): Answers {
  const key = buildKey(spec);
  const optional = spec.sample === undefined && spec.hidden.length === 0 ? [] : [spec.sample ?? null, spec.hidden];
  const asked = hashOf(canonicalJson([spec.prompt, spec.scope ?? [], spec.report, listEdits(key), ...optional]));
  return { id: spec.id, asked, key };
}

function hashTask({ asked }: Answers, fixture: Snapshot): string {
  return hashOf(canonicalJson([asked, fixture.hash]));
}

function buildTrialPlan(task: ReviewTask, edits: string[]): TrialPlan {
  const { snapshot, layout } = edits.length === listEdits(task.key).length ? task.planted : buildVariant(task, edits);
  const files = new Map(snapshot.files.map((file) => [file.path, file]));
  let stored: string | undefined;
  return {
    snapshot,
    prompt: task.prompt,
    defects: task.key.defects.filter(({ edit }) => edit === undefined || edits.includes(edit)).map(({ id }) => id),
    store(blobs) {
      if (stored !== undefined && blobs.has(stored)) return stored;
      for (const { path, hash } of layout.scope) {
        const file = files.get(path);
        if (!blobs.has(hash)) blobs.put(file ? readContent(snapshot, file) : Buffer.alloc(0));
      }
      stored = blobs.putJson(layout);
      return stored;
    },
  };
}
