import type { Command } from "commander";
import { readDocument } from "../input/document.ts";
import { formatProblem } from "../input/error.ts";
import { counted } from "../input/words.ts";
import { loadReviewTask } from "../review/task.ts";
import { findSpecs } from "../task/discover.ts";
import { print, warn } from "./output.ts";

export function define(command: Command): void {
  command.argument("[tasks...]", "spec files, folders, globs or bundled ids").action(async (args: string[]) => {
    for (const path of findSpecs(args)) {
      const { spec, scope, warnings } = await loadReviewTask(readDocument(path), []);
      for (const warning of warnings) warn(formatProblem(warning));
      print(`ok ${spec.id}: ${counted(spec.defects.length, "defect")}, ${counted(scope.length, "file")} in scope`);
    }
  });
}
