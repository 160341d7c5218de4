import type { Document } from "../../../input/document.ts";
import type { Problem } from "../../../input/error.ts";
import { readContent } from "../../../task/fixture.ts";
import type { ReviewTask } from "../load.ts";
import { openForPlanting } from "../source.ts";
import { playCheats } from "./cheats.ts";
import { findTelltaleComment } from "./comments.ts";
import { findParseFailure } from "./parsing.ts";

/** Warnings of defects that could be hit without reviewing the code. None of the task's code is run. */
export async function findWeaknesses(task: ReviewTask, document: Document): Promise<Problem[]> {
  const cheated = playCheats(task);
  const files = new Map(task.fixture.files.map((file) => [file.path, file]));
  const warnings: Problem[] = [];
  for (const [index, defect] of task.spec.defects.entries()) {
    const file = files.get(defect.file);
    if (!file) continue;
    const { text } = openForPlanting(readContent(task.fixture, file));
    const messages = [await findParseFailure(defect, text), findTelltaleComment(defect, text), cheated.get(defect.id)];
    for (const message of messages) {
      if (message) warnings.push(document.problem(["defects", index], `defect "${defect.id}": ${message}`));
    }
  }
  return warnings;
}
