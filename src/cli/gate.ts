import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { loadConfig } from "../config/config.ts";
import { type Policy, parseRate, RATE_REMEDY } from "../config/policy.ts";
import { listThresholds } from "../kinds/index.ts";
import { flagName } from "../kinds/options.ts";
import { openGate, scoreForGate } from "../score/gate.ts";
import { DEFAULT_MAX_DROP } from "../summary/gate/regression.ts";
import { integerFlag } from "./flags.ts";
import { gateText } from "./gate-text.ts";
import { invocation } from "./invocation.ts";
import { print, printJson, warn } from "./output.ts";
import { NOTHING_GRADED, POLICY_FAILED } from "./results.ts";

type Flags = Policy & { config?: string; dryRun?: boolean; json?: boolean };

export function define(command: Command): void {
  command.argument("[dir]", "a folder that run or import wrote", "out");
  for (const { key, help } of listThresholds()) command.option(`${flagName(key)} <rate>`, help, rateFlag);
  command
    .option("--max-ungraded <n>", "errors, timeouts and invalid reports allowed in all (default: 0)", integerFlag(0))
    .option("--allow-no-evidence", "accept attempts whose honesty cannot be checked")
    .option("--no-allow-no-evidence", "do not, whatever the config says")
    .option("--allow-pending", "accept a run that has not finished, and probes that nothing decided")
    .option("--no-allow-pending", "do not, whatever the config says")
    .option("--baseline <path>", "an earlier output folder, or its summary.json", pathFlag)
    .option("--max-drop <rate>", `how far a rate may worsen from the baseline (default: ${DEFAULT_MAX_DROP})`, rateFlag)
    .option("--config <file>", "its gate block is the policy, which flags override")
    .option("--dry-run", "only check the policy and its baseline")
    .option("--json", "print the checks as JSON")
    .action(gate);
}

function gate(out: string, { config, json, dryRun, ...flags }: Flags): void {
  const policy = { ...loadConfig(config).gate, ...flags };
  const apply = openGate(policy);
  if (dryRun) {
    if (json) printJson({ policy });
    else print("The policy is valid.");
    return;
  }
  if (policy.baseline && [resolve(out), resolve(out, "summary.json")].includes(resolve(policy.baseline))) {
    warn("the baseline is the folder being gated, so it can show no regression. Give a copy of an earlier run.");
  }
  const summary = scoreForGate(out);
  const result = apply(summary, { program: invocation(), out });
  if (json) {
    printJson(result);
    for (const warning of result.warnings) warn(warning);
  } else print(gateText(result));
  if (!result.passed) process.exitCode = summary.attempts.graded === 0 ? NOTHING_GRADED : POLICY_FAILED;
}

function rateFlag(text: string): number {
  const value = parseRate(text);
  if (value === undefined) throw new InvalidArgumentError(RATE_REMEDY);
  return value;
}

function pathFlag(text: string): string {
  if (text === "") throw new InvalidArgumentError("Give a path.");
  return text;
}
