import type { Command } from "commander";
import { terminalText } from "../input/inert.ts";
import { DEFAULTS } from "../run/options.ts";
import type { SandboxChoice } from "../sandbox/sandbox.ts";
import { integerFlag, repeatFlag } from "./flags.ts";
import { INTERRUPTED, interruptSignal } from "./interrupt.ts";
import { warn } from "./output.ts";
import { sandboxOption } from "./sandbox.ts";

interface Flags {
  queue: string;
  config?: string;
  agent?: string[];
  concurrency: number;
  sandbox: SandboxChoice;
  lease: number;
}

export function define(command: Command): void {
  command
    .requiredOption("--queue <url>", "the Valkey or Redis server, such as redis://:PASSWORD@host:6379")
    .option("--config <file>", "default: overclaim.config.yaml or .json, here")
    .option(
      "--agent <name>",
      "an agent to offer, or ADAPTER:MODEL; repeatable (default: the config's, else the baselines)",
      repeatFlag,
    )
    .option("--concurrency <n>", "attempts side by side", integerFlag(1, 1000), DEFAULTS.concurrency)
    .addOption(sandboxOption("what keeps agents from other attempts"))
    .option(
      "--lease <seconds>",
      "how long this worker may be silent before it counts as lost",
      integerFlag(3, 3600),
      30,
    )
    .action(work);
}

async function work({ queue, agent = [], lease, ...flags }: Flags): Promise<void> {
  // Agents can list processes, and the command line may hold the password.
  process.title = "overclaim worker";
  const signal = interruptSignal();
  const { runWorker } = await import("../run/queue/worker.ts");
  const say = (line: string): void => void process.stderr.write(`${terminalText(line)}\n`);
  await runWorker({
    ...flags,
    url: queue,
    agents: agent,
    leaseSeconds: lease,
    signal,
    say,
    warn,
    giveUp: interruptSignal,
  });
  process.exitCode = INTERRUPTED;
}
