import { resolve } from "node:path";
import type { Agent } from "../agent/adapter.ts";
import { ADAPTERS } from "../agent/adapters.ts";
import { defaultsOf, type ReadyAgent, selectAgents } from "../agent/select.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { modelAgent } from "../config/model-agent.ts";
import { formatProblem, InputError, noting, type Problem } from "../input/error.ts";
import { loadTasks, runnable } from "../kinds/load.ts";
import type { Setup, Task } from "../kinds/task.ts";
import { chooseSandbox } from "../sandbox/sandbox.ts";
import type { Offer } from "../store/queue-file.ts";
import type { StoredAgent } from "../store/run-file.ts";
import { DEFAULTS, QUEUE_CONCURRENCY, type RunOptions } from "./options.ts";

export interface Inputs {
  config: Config;
  tasks: Task[];
  agents: StoredAgent[];
  /** The same agents, ready to start here. With a queue there are none. */
  local: ReadyAgent[];
  queue?: { url: string; offers: Offer[]; sandbox: string; concurrency: number };
  setup: Setup;
}

/** All that a run needs, checked together before anything is written or paid for. */
export async function loadInputs(options: RunOptions, out: string): Promise<Inputs> {
  const warn = (message: string): void => options.observer?.warn?.(message);
  const problems: Problem[] = [];
  const config = await noting(problems, () => loadConfig(options.config));
  const named = await noting(problems, () => loadTasks(options.tasks ?? [], [resolve(out)]));
  const local =
    options.queue === undefined
      ? config && (await noting(problems, () => selectAgents(options.agents ?? [], config, process.env)))
      : [];
  const model = (flag: string, name?: string): Promise<Agent | undefined> =>
    noting(problems, () => (config && name !== undefined ? modelAgent(flag, name, config) : undefined));
  const attacker = options.attacker === "payloads" ? undefined : await model("--attacker", options.attacker);
  const judge = await model("--judge", options.judge);
  if (!config || !named || !local || problems.length > 0) throw new InputError(problems);

  const sandbox = await chooseSandbox(options.sandbox ?? "auto");
  const queue = options.queue === undefined ? undefined : await queueOf(options.queue, options, config, out);
  const chosen = queue?.offers.map(({ sandbox: _sandbox, ...agent }) => agent) ?? local.map(storedAgentOf);
  const wanted = named.filter((task) => chosen.some(({ adapter }) => takes(adapter, task)));
  const tasks = runnable(wanted, options.tasks ?? [], sandbox.why, warn);
  const agents = chosen.filter(({ adapter }) => tasks.some((task) => takes(adapter, task)));
  if (tasks.length === 0)
    throw new InputError('no agent named can take these tasks: a baseline takes one kind only. See "overclaim list".');
  for (const warning of tasks.flatMap((task) => task.warnings)) warn(formatProblem(warning));
  if (sandbox.why && !queue) warn(`agents run with no sandbox, so they could read the answers: ${sandbox.why}`);
  const { control, feedback, rounds, reuseProbes, scanner } = options;
  const setup = { sandbox: sandbox.mode, control, feedback, rounds, reuseProbes, scanner, attacker, judge };
  const hasArms = tasks.map((task) => task.arms(setup)).some((arms) => arms.length > 1);
  if (!hasArms && (control || feedback?.length))
    warn(`${control ? "--control" : "--feedback"} adds nothing to these tasks.`);
  if (rounds !== undefined && !feedback?.length) warn("--rounds does nothing without --feedback.");
  return { config, tasks, agents, local, queue, setup };
}

export function storedAgentOf({ agent, baseline, identity, version, shown }: ReadyAgent): StoredAgent {
  const { adapter, price } = agent.options;
  return { name: agent.name, adapter, baseline, identity, version, options: shown, price };
}

async function queueOf(url: string, options: RunOptions, config: Config, out: string): Promise<Inputs["queue"]> {
  const { findAgents } = await import("./queue/workers.ts");
  const configured = Object.keys(config.agents).length > 0 ? defaultsOf(config) : [];
  const { agents: offers, slots } = await findAgents({
    url,
    out,
    names: options.agents?.length ? options.agents : configured,
    signal: options.signal ?? new AbortController().signal,
    warn: (message) => options.observer?.warn?.(message),
  });
  const open = offers.filter(({ sandbox }) => sandbox === "none");
  if (open[0] && options.sandbox === "bwrap")
    throw new InputError(`the workers run "${open[0].name}" with no sandbox. Start them with --sandbox bwrap.`);
  // A job that is sent counts as started, so under a cost limit none is sent just to wait.
  const concurrency = options.maxCost === undefined ? QUEUE_CONCURRENCY : slots || DEFAULTS.concurrency;
  return { url, offers, sandbox: open.length > 0 ? "none" : "bwrap", concurrency };
}

/** A baseline knows one kind of task. Any other agent takes all. */
export function takes(adapter: string, task: Pick<Task, "kind">): boolean {
  return (ADAPTERS.get(adapter)?.baseline?.kind ?? task.kind) === task.kind;
}
