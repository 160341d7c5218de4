import type { Command } from "commander";
import { terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import type { Correction } from "../score/correct.ts";
import { scoreOut } from "../score/folder.ts";
import { JUDGE_CONFIG_FLAG, JUDGE_FLAG, judgeStep } from "./judge.ts";
import { print, warn } from "./output.ts";
import { showResults } from "./results.ts";

interface Flags {
  tasks?: string[];
  judge?: string;
  config?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("[dir]", "a folder that run or import wrote", "out")
    .option("--tasks <path...>", "adopt the corrected keywords, also and thresholds of these specs")
    .option(...JUDGE_FLAG)
    .option(...JUDGE_CONFIG_FLAG)
    .option("--json", "print summary.json")
    .action(score);
}

async function score(out: string, { tasks, judge, config, json }: Flags): Promise<void> {
  const judged = await judgeStep(judge, config);
  if (!tasks) return showResults(await (judged ?? scoreOut)(out), out, json);
  const { correctKeys } = await import("../score/correct.ts");
  const { summary, correction } = await correctKeys(out, tasks, warn);
  if (json) process.stderr.write(correctionText(correction));
  else print(`${correctionText(correction)}\n`);
  showResults((await judged?.(out)) ?? summary, out, json);
}

function correctionText({ tasks, hits }: Correction): string {
  if (tasks.length === 0) return "No answer key has changed.\n";
  const word = (hit: boolean | null): string => (hit === null ? "not in the key" : hit ? "hit" : "missed");
  const lines = hits.map(
    ({ attempt, defect, before, after }) => `  ${attempt}  ${defect}: ${word(before)} → ${word(after)}`,
  );
  const head = `Adopted the new key of ${tasks.join(", ")}, and kept the old. ${counted(hits.length, "hit")} changed`;
  return [`${head}${hits.length > 0 ? ":" : "."}`, ...lines].map((line) => `${terminalText(line)}\n`).join("");
}
