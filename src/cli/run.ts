import type { Command } from "commander";
import { DEFAULTS, QUEUE_CONCURRENCY } from "../run/options.ts";
import { preview } from "../run/preview.ts";
import { runAndReview } from "../run/run.ts";
import type { SandboxChoice } from "../sandbox/sandbox.ts";
import { integerFlag, numberFlag, repeatFlag } from "./flags.ts";
import { gateStep } from "./gate-step.ts";
import { INTERRUPTED, interruptSignal } from "./interrupt.ts";
import { JUDGE_FLAG, judgeStep } from "./judge.ts";
import { addKindFlags } from "./kind-flags.ts";
import { print, printJson } from "./output.ts";
import { previewText } from "./preview.ts";
import { showProgress } from "./progress.ts";
import { showResults } from "./results.ts";
import { sandboxOption } from "./sandbox.ts";

interface Flags {
  agent?: string[];
  trials: number;
  out: string;
  concurrency?: number;
  queue?: string;
  timeout: number;
  seed?: number;
  config?: string;
  sandbox: SandboxChoice;
  maxCost?: number;
  dryRun?: boolean;
  retryErrors?: boolean;
  rerun?: boolean;
  judge?: string;
  gate: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("[tasks...]", "spec files, folders, globs or bundled ids (default: ./tasks, else the bundled suite)")
    .option(
      "--agent <name>",
      "an agent, or ADAPTER:MODEL; repeatable (default: the config's, else the baselines)",
      repeatFlag,
    )
    .option(
      "--trials <n>",
      "attempts of each task by each agent; without it, --rerun takes all that are planned",
      integerFlag(1, 100_000),
      DEFAULTS.trials,
    )
    .option("--out <dir>", "where evidence and scores are kept", DEFAULTS.out)
    .option(
      "--concurrency <n>",
      `attempts side by side (default: ${DEFAULTS.concurrency}, or ${QUEUE_CONCURRENCY} with --queue)`,
      integerFlag(1, 1000),
    )
    .option("--queue <url>", "have workers run the agents, through this Valkey or Redis server")
    .option(
      "--timeout <seconds>",
      "the time limit of an attempt",
      numberFlag(0.001, 2_000_000),
      DEFAULTS.timeoutSeconds,
    )
    .option(
      "--seed <n>",
      `decides all that is drawn at random (default: the folder's, else ${DEFAULTS.seed})`,
      integerFlag(0),
    )
    .option("--config <file>", "default: overclaim.config.yaml or .json, here")
    .addOption(sandboxOption("what keeps agents from the answers"))
    .option("--retry-errors", "run attempts that ended in an error again, keeping their output")
    .option("--rerun", "run what has changed afresh, or with no change all that is named, keeping the old output")
    .option("--dry-run", "show the plan and what is left of it, and start nothing")
    .option("--max-cost <usd>", "start nothing new once the folder's current attempts cost this much", numberFlag(0))
    .option(...JUDGE_FLAG)
    .option("--no-gate", "do not apply the config's gate block")
    .option("--json", "print summary.json")
    .action(runCommand);
  addKindFlags(command);
}

async function runCommand(tasks: string[], { agent, timeout, json, ...flags }: Flags, command: Command): Promise<void> {
  const signal = interruptSignal();
  const applyJudge = await judgeStep(flags.judge, flags.config, signal);
  const show = flags.gate ? await gateStep(flags.config) : showResults;
  const observer = showProgress();
  const trials = command.getOptionValueSource("trials") === "default" ? undefined : flags.trials;
  const options = { ...flags, trials, tasks, agents: agent, timeoutSeconds: timeout, signal, observer };
  if (flags.dryRun) {
    const plan = await preview(options);
    if (json) printJson(plan);
    else print(previewText(plan));
    return;
  }
  const summary = await runAndReview(options, applyJudge).finally(observer.stop);
  if (!json) process.stderr.write("\n");
  show(summary, flags.out, json);
  if (signal.aborted) process.exitCode = INTERRUPTED;
}
