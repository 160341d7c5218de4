import type { Command } from "commander";
import { exportAttempt } from "../run/export.ts";
import { locateAttempt } from "../store/locate.ts";
import { printJson } from "./output.ts";

export function define(command: Command): void {
  command
    .argument("<attempt>", "an attempt's folder, or its name: TASK/AGENT/TRIAL")
    .option("--out <dir>", "the output folder in which to look for a name", "out")
    .option("--json", "changes nothing: the output is always JSON")
    .action((attempt: string, { out }: { out: string }) => printJson(exportAttempt(locateAttempt(attempt, out))));
}
