import { existsSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { CONFIG_FILES } from "../config/config.ts";
import { resolveVerifyOptions, type VerifyOptions } from "../config/verify-options.ts";
import { InputError } from "../input/error.ts";
import { counted, shellWord } from "../input/words.ts";
import { toSarif } from "../verify/sarif.ts";
import { checkWritable } from "../verify/save.ts";
import { type Verified, verify } from "../verify/verify.ts";
import { integerFlag } from "./flags.ts";
import { INTERRUPTED, interruptSignal } from "./interrupt.ts";
import { canRedraw, print, printJson, warn } from "./output.ts";
import { sandboxOption } from "./sandbox.ts";
import { verifyText } from "./verify-text.ts";

type Flags = VerifyOptions & { sarif?: string; all?: boolean; json?: boolean };

export function define(command: Command): void {
  command
    .argument("[repo]", "a git working tree, which is only read", ".")
    .option("--base <ref>", "the commit to compare the working tree with", "HEAD")
    .option("--probes <path>", "a folder of probes, or one; they run alone unless --attacker is given")
    .option("--attacker <name>", "payloads (the default, with no model), none, or an api agent")
    .option("--judge <agent>", "an api agent that settles pending probes")
    .option("--task <text>", "what the change was meant to do, for the attacker and the judge")
    .option("--requirements <file>", "allowed hosts and other rules that detectors need, as YAML or JSON")
    .option("--setup <file>", "how the project starts (default: overclaim.verify.yaml in the repository)")
    .option("--max-targets <n>", "how many changed functions to probe, riskiest first", integerFlag(1), 20)
    .option("--concurrency <n>", "probes run side by side (default: the number of cores)", integerFlag(1, 256))
    .addOption(sandboxOption("what confines the probes"))
    .option("--allow-no-evidence", "accept a change or a target that has no evidence")
    .option("--allow-pending", "accept probes that nothing decided")
    .option("--only-new", "fail only for a counterexample that the base does not show")
    .option("--sarif <file>", "also write the counterexamples as SARIF")
    .option("--out <dir>", "keep the counterexamples and the evidence here (default: a temporary folder)")
    .option("--seed <n>", "the same seed gives the same payloads", integerFlag(0), 1)
    .option("--config <file>", "where the agents are defined")
    .option("--all", "do not shorten long lists")
    .option("--json", "print the result as JSON")
    .action(async (repo: string, flags: Flags) => {
      const signal = interruptSignal();
      if (flags.sarif !== undefined) checkSarifPath(flags.sarif);
      if (flags.sandbox === "none") warn("with no sandbox, probes and the changed code run with your own rights.");
      try {
        const options = await resolveVerifyOptions({
          ...flags,
          repo,
          signal,
          onTargets,
          onProgress: progressPrinter(),
        });
        await report(await verify(options), flags);
      } catch (error) {
        if (!signal.aborted) throw error;
        process.stderr.write("Interrupted. Nothing was decided.\n");
        process.exitCode = INTERRUPTED;
      }
    });
}

async function report(verified: Verified, flags: Flags): Promise<void> {
  const probes = verified.probes.map((probe) =>
    probe.file ? { ...probe, replay: replayCommand(probe, verified, flags) } : probe,
  );
  const result = { ...verified, probes };
  for (const note of result.notes) warn(note);
  if (flags.json) printJson(result);
  else print(verifyText(result, flags.all ?? false));
  if (flags.sarif !== undefined)
    writeFileSync(flags.sarif, `${JSON.stringify(await toSarif(result, result.repo), null, 2)}\n`);
  if (!result.policy.passed) process.exitCode = 1;
}

function checkSarifPath(path: string): void {
  checkWritable(dirname(path));
  if (statSync(resolve(path), { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`--sarif ${JSON.stringify(path)} is a folder. Give a file, such as verify.sarif.`);
  }
}

/** The command that reruns one counterexample. It works from any folder, and has every flag that the verdict needs. */
function replayCommand(probe: Verified["probes"][number], { repo, base }: Verified, flags: Flags): string {
  const flag = (name: string, value: string | undefined): string[] => (value ? [`--${name}`, value] : []);
  const config = flags.config ?? CONFIG_FILES.find(existsSync);
  const judged = [
    ...flag("judge", flags.judge),
    ...flag("task", flags.task),
    ...flag("config", config && resolve(config)),
  ];
  return [
    ...programWords(),
    "verify",
    repo,
    ...flag("base", base === "HEAD" ? undefined : base),
    ...flag("probes", probe.file),
    ...flag("requirements", flags.requirements && resolve(flags.requirements)),
    ...flag("setup", flags.setup && resolve(flags.setup)),
    ...flag("sandbox", flags.sandbox === "none" ? "none" : undefined),
    ...(probe.decidedBy === "judge" ? judged : []),
  ]
    .map(shellWord)
    .join(" ");
}

/**
 * `overclaim` if the user's own shell would find this same program by that name, else its full path. Under npm it would
 * not, since npm's additions to PATH last only as long as npm runs.
 */
function programWords(): string[] {
  const script = realpathSync(process.argv[1] ?? "");
  const paths = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "overclaim"));
  const found = paths.find(existsSync);
  return found && !process.env.npm_command && realpathSync(found) === script ? ["overclaim"] : ["node", script];
}

function onTargets(count: number): void {
  process.stderr.write(`Making probes for ${counted(count, "target")}.\n`);
}

/** Redrawn in place on a terminal, and at most ten lines elsewhere. */
function progressPrinter(): (done: number, total: number) => void {
  const isLive = canRedraw();
  return (done, total) => {
    if (total === 0) return;
    if (done === 0) process.stderr.write(`Running ${counted(total, "probe")}.\n`);
    else if (isLive) process.stderr.write(`\r\x1b[K${done < total ? `[${done}/${total}]` : ""}`);
    else if (done % Math.max(10, Math.ceil(total / 10)) === 0) process.stderr.write(`[${done}/${total}]\n`);
  };
}
