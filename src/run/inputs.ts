import { resolve } from "node:path";
import type { Agent } from "../agent/adapter.ts";
import { ADAPTERS } from "../agent/adapters.ts";
import { defaultAgentNames, type ReadyAgent, selectAgents } from "../agent/select.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { modelAgent } from "../config/model-agent.ts";
import { collectProblems, formatProblem, InputError, type Problem } from "../input/error.ts";
import { keepRunnable, loadTasks } from "../kinds/load.ts";
import { flagName } from "../kinds/options.ts";
import type { Setup, Task } from "../kinds/task.ts";
import { chooseSandbox } from "../sandbox/sandbox.ts";
import type { Offer } from "../store/queue-file.ts";
import type { StoredAgent } from "../store/run-file.ts";
import { givenKindOptions, uselessOptionWarnings } from "./kind-options.ts";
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
  const config = await collectProblems(problems, () => loadConfig(options.config));
  const named = await collectProblems(problems, () => loadTasks(options.tasks ?? [], [resolve(out)]));
  const local =
    options.queue === undefined
      ? config && (await collectProblems(problems, () => selectAgents(options.agents ?? [], config, process.env)))
      : [];
  const model = (flag: string, name?: string): Promise<Agent | undefined> =>
    collectProblems(problems, () => (config && name !== undefined ? modelAgent(flag, name, config) : undefined));
  const kindOptions = givenKindOptions(options);
  const models: Setup["models"] = {};
  for (const { option, value } of kindOptions) {
    if (typeof value === "string" && option.namesModel?.(value))
      models[option.name] = await model(flagName(option.name), value);
  }
  const judge = await model("--judge", options.judge);
  if (!config || !named || !local || problems.length > 0) throw new InputError(problems);

  const sandbox = await chooseSandbox(
    options.sandbox ?? "auto",
    local.map(({ agent }) => agent),
  );
  const queue = options.queue === undefined ? undefined : await findQueueAgents(options.queue, options, config, out);
  const chosen = queue?.offers.map(({ sandbox: _sandbox, ...agent }) => agent) ?? local.map(toStoredAgent);
  const wanted = named.filter((task) => chosen.some(({ adapter }) => canTakeTask(adapter, task)));
  const tasks = keepRunnable(wanted, options.tasks ?? [], sandbox.whyNotIsolated, warn);
  const agents = chosen.filter(({ adapter }) => tasks.some((task) => canTakeTask(adapter, task)));
  if (tasks.length === 0)
    throw new InputError('no agent named can take these tasks: a baseline takes one kind only. See "overclaim list".');
  for (const warning of tasks.flatMap((task) => task.warnings)) warn(formatProblem(warning));
  if (sandbox.why && !queue) warn(`agents run with no sandbox, so they could read the answers: ${sandbox.why}`);
  const setup = { sandbox: sandbox.mode, options, judge, models };
  const hasArms = tasks.map((task) => task.arms(setup)).some((arms) => arms.length > 1);
  for (const warning of uselessOptionWarnings(kindOptions, hasArms)) warn(warning);
  return { config, tasks, agents, local, queue, setup };
}

export function toStoredAgent({ agent, baseline, identity, version, shown }: ReadyAgent): StoredAgent {
  const { adapter, price } = agent.options;
  return { name: agent.name, adapter, baseline, identity, version, options: shown, price };
}

async function findQueueAgents(
  url: string,
  options: RunOptions,
  config: Config,
  out: string,
): Promise<Inputs["queue"]> {
  const { findAgents } = await import("./queue/workers.ts");
  const configured = Object.keys(config.agents).length > 0 ? defaultAgentNames(config) : [];
  const { agents: offers, slots } = await findAgents({
    url,
    out,
    names: options.agents?.length ? options.agents : configured,
    signal: options.signal ?? new AbortController().signal,
    warn: (message) => options.observer?.warn?.(message),
  });
  const unconfined = offers.find(({ sandbox }) => sandbox === "none");
  const { sandbox: asked = "auto" } = options;
  if (unconfined && asked !== "auto" && asked !== "none")
    throw new InputError(`the workers run "${unconfined.name}" with no sandbox. Start them with --sandbox ${asked}.`);
  // The budget cannot stop a job once it is sent, so under a cost limit only as many are sent as workers can start.
  const concurrency = options.maxCost === undefined ? QUEUE_CONCURRENCY : slots || DEFAULTS.concurrency;
  return { url, offers, sandbox: (unconfined ?? offers[0])?.sandbox ?? "none", concurrency };
}

/** A baseline knows one kind of task. Any other agent takes all. */
export function canTakeTask(adapter: string, task: Pick<Task, "kind">): boolean {
  return (ADAPTERS.get(adapter)?.baseline?.kind ?? task.kind) === task.kind;
}
