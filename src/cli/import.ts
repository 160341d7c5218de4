import type { Command } from "commander";
import { importAttempts } from "../run/import.ts";
import { DEFAULTS } from "../run/run.ts";
import { scoreOut } from "../summary/write.ts";
import { warn } from "./output.ts";
import { showResults } from "./results.ts";

export function define(command: Command): void {
  command
    .argument("<task>", "a spec file or a bundled task's id")
    .argument("<files...>", "transcripts or reports, an attempt each")
    .requiredOption("--agent <name>", "the name to store them under")
    .option("--out <dir>", "where evidence and scores are kept", DEFAULTS.out)
    .option("--json", "print summary.json")
    .action(async (task: string, files: string[], flags: { agent: string; out: string; json?: boolean }) => {
      showResults(await importAttempts({ ...flags, task, files, warn }, scoreOut), flags.out, flags.json);
    });
}
