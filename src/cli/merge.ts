import type { Command } from "commander";
import { merge } from "../run/merge/merge.ts";
import { warn } from "./output.ts";
import { showResults } from "./results.ts";

export function define(command: Command): void {
  command
    .argument("<dirs...>", "folders that run or import wrote, which are not changed")
    .requiredOption("--out <dir>", "a new or empty folder for the result")
    .option("--json", "print summary.json")
    .action(async (dirs: string[], { out, json }: { out: string; json?: boolean }) => {
      showResults(await merge({ dirs, out, warn }), out, json);
    });
}
