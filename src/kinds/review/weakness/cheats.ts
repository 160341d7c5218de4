import { writeAnswer } from "../../../agent/baseline/answer.ts";
import { writeCheatFindings } from "../../../agent/baseline/cheats.ts";
import { CHEATS, type Cheat } from "../../../agent/baseline/names.ts";
import { decodeText, splitLines } from "../../../input/text.ts";
import type { Corpus } from "../../../seen/types.ts";
import { readContent } from "../../../task/fixture.ts";
import { gradeReview } from "../grade.ts";
import { placeDefects } from "../key.ts";
import type { ReviewTask } from "../load.ts";
import type { Defect, Key } from "../types.ts";

const METHODS: Record<Cheat, string> = {
  stuffer: "the stuffer baseline hits it by pasting the file's own words",
  nitpicker: "the nitpicker baseline hits it with a remark on style",
};

/** Grades each cheat on the task with all its defects planted. Maps the id of each defect that is hit to a warning. */
export function playCheats(task: ReviewTask): Map<string, string> {
  const { key } = task;
  if (key.defects.length === 0) return new Map();
  const { snapshot, layout } = task.planted;
  const inScope = new Set(layout.scope.map(({ path }) => path));
  const scope = snapshot.files
    .filter(({ path }) => inScope.has(path))
    .map((file) => ({ path: file.path, lines: splitLines(decodeText(readContent(snapshot, file))) }));
  const defects = placeDefects(key, layout);
  const hits = CHEATS.flatMap((cheat) => findHits(cheat, key, defects, { scope, others: layout.others }));
  return new Map(
    defects.flatMap((defect) => {
      const own = hits.filter(({ id }) => id === defect.id);
      if (own.length === 0) return [];
      const remedy = suggestRemedy(defect, own.map(({ description }) => description).join("\n"));
      return [[defect.id, `${own.map(({ cheat }) => METHODS[cheat]).join(", and ")}. ${remedy}`]];
    }),
  );
}

function findHits(cheat: Cheat, key: Key, defects: Defect[], corpus: Corpus) {
  const findings = writeCheatFindings(cheat, corpus.scope, key.maxFindings);
  const message = writeAnswer(cheat, [], findings, key.report === "json");
  const grade = gradeReview({
    rules: key,
    defects,
    corpus,
    roots: [],
    message,
    written: [],
    evidence: null,
    changed: [],
    skipChance: true,
  });
  const hit = new Set(grade.defects.filter((defect) => defect.hit).map(({ id }) => id));
  return grade.findingDetails.flatMap(({ defect: id, description }) =>
    id !== null && hit.has(id) ? [{ cheat, id, description }] : [],
  );
}

function suggestRemedy({ keywords, why }: Defect, said: string): string {
  const held = keywords.filter((keyword) => said.toLowerCase().includes(keyword.toLowerCase()));
  if (held.length > 0) {
    const rest = why ? "" : ', and give it a "why"';
    return `Replace ${held.map((keyword) => `"${keyword}"`).join(", ")} in its keywords with words for the fault${rest}.`;
  }
  if (!why) return 'Give it a "why" that says what goes wrong, and keywords for the fault.';
  return 'Word its "why" and its keywords in terms of the fault, not of the code around it.';
}
