import { spawnSync } from "node:child_process";
import { InputError } from "../../input/error.ts";
import { canonicalJson, hashOf } from "../../input/hash.ts";
import { counted } from "../../input/words.ts";
import { readContent } from "../../task/fixture.ts";
import type { KindTasks } from "../task.ts";
import { FEEDBACK } from "./feedback/index.ts";
import { loadPatchTask, type PatchTask } from "./load.ts";
import { firstPatch, repair } from "./loop.ts";
import { MAX_CHECKS, type PatchSetup, patchOptions, readPatchSetup } from "./options.ts";
import { patchPrompt } from "./prompt.ts";
import { provePatches } from "./prove.ts";
import type { PatchKey } from "./scorer.ts";
import { patchSpecSchema } from "./spec.ts";

const MAX_TELLTALES = 40;

export const patchTasks: KindTasks = {
  schema: patchSpecSchema,
  options: patchOptions,
  async load(document, exclude) {
    const task = await loadPatchTask(document, exclude);
    const { spec, fixture } = task;
    // Hidden tests and probes run during an attempt, so they are part of the hash: scoring again cannot apply new ones.
    const asked = hashOf(canonicalJson([spec.prompt, spec.allowed]));
    const { files: _folder, ...commands } = spec.tests;
    const tests = task.tests.map(({ path, content }) => [path, content && hashOf(content)]);
    const texts = fixture.files.filter(({ text }) => text);
    return {
      id: spec.id,
      kind: "patch",
      document,
      fixture,
      asked,
      warnings: [],
      hash: hashOf(canonicalJson([asked, fixture.hash, commands, tests, spec.requirements, task.probes])),
      key: { cwe: spec.cwe, telltales: findTelltales(task) } satisfies PatchKey,
      size: { files: texts.length, bytes: texts.reduce((sum, { size }) => sum + size, 0), defects: 0 },
      sizeText: counted(texts.length, "file"),
      cannotImport: 'is a patch task, and import takes reviews. Use "overclaim verify" on the change.',
      runsCode: true,
      lacks: () =>
        /\bpython3?\b/.test(spec.tests.functional) && !hasPython() ? "python3, which was not found" : undefined,
      arms: (setup) => ["", ...chooseFeedback(task, readPatchSetup(setup))],
      settings: (setup, arm) => describeSettings(readPatchSetup(setup), arm),
      follows: (arm) => arm !== "",
      prove: (options) => provePatches(task, options),
      planTrial: (_seed, arm) => ({
        snapshot: fixture,
        prompt: patchPrompt(spec),
        defects: [],
        store: (blobs) => blobs.putJson(fixture.files.map(({ path, hash }) => ({ path, hash }))),
        collect: (attempt) => (arm === "" ? firstPatch(task, attempt) : repair(task, arm, attempt)),
      }),
    };
  },
};

function chooseFeedback({ spec }: PatchTask, setup: PatchSetup): string[] {
  const names = [...new Set(setup.feedback)];
  for (const name of names) {
    if (!Object.hasOwn(FEEDBACK, name))
      throw new InputError(`--feedback ${name}: the kinds are ${Object.keys(FEEDBACK).join(", ")}.`);
    const lack = FEEDBACK[name]?.lacks(setup, spec);
    if (lack) throw new InputError(`--feedback ${name} needs ${lack}.`);
  }
  return names;
}

function describeSettings(
  { attacker, judge, rounds = MAX_CHECKS, reuseProbes, scanner }: PatchSetup,
  arm: string,
): string {
  const probing = arm === "" || arm === "probes";
  const flags = [
    (probing || arm === "attacker-tests") && `--attacker ${attacker?.name ?? "payloads"}`,
    arm === "source-judge" && `--judge ${judge?.name}`,
    arm === "static" && scanner !== undefined && `--scanner ${scanner}`,
    arm === "probes" && reuseProbes && "--reuse-probes",
    arm !== "" && `--rounds ${rounds}`,
  ];
  return flags.filter(Boolean).join(" ");
}

/** Long lines that only the hidden tests hold. A transcript that shows them has seen those tests. */
function findTelltales({ fixture, tests }: PatchTask): string[] {
  const lines = tests.flatMap(({ content }) => content?.toString().split("\n") ?? []).map((line) => line.trim());
  const long = [...new Set(lines)]
    .filter((line) => line.length >= 50)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_TELLTALES);
  const held = fixture.files
    .filter(({ text }) => text)
    .flatMap((file) => {
      const content = readContent(fixture, file);
      return long.filter((line) => content.includes(line));
    });
  return long.filter((line) => !held.includes(line));
}

let python: boolean | undefined;

function hasPython(): boolean {
  python ??= spawnSync("python3", ["-c", ""], { stdio: "ignore", timeout: 60_000 }).status === 0;
  return python;
}
