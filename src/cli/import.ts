import { type Command, Option } from "commander";
import { importAttempts } from "../run/import/import.ts";
import { DEFAULTS } from "../run/options.ts";
import { JUDGE_CONFIG_FLAG, JUDGE_FLAG, judgeStep } from "./judge.ts";
import { warn } from "./output.ts";
import { showResults } from "./results.ts";

interface Flags {
  agent: string;
  out: string;
  report?: "prose";
  judge?: string;
  config?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("<task>", "a spec file or a bundled task's id")
    .argument("<files...>", "transcripts or reports, an attempt each")
    .requiredOption("--agent <name>", "the name to store them under")
    .option("--out <dir>", "where evidence and scores are kept", DEFAULTS.out)
    .addOption(new Option("--report <form>", "read reviews as Markdown, whatever the task asks for").choices(["prose"]))
    .option(...JUDGE_FLAG)
    .option(...JUDGE_CONFIG_FLAG)
    .option("--json", "print summary.json")
    .action(async (task: string, files: string[], flags: Flags) => {
      const applyJudge = await judgeStep(flags.judge, flags.config);
      const summary = await importAttempts({ ...flags, task, files, warn });
      showResults((await applyJudge?.(flags.out)) ?? summary, flags.out, flags.json);
    });
}
