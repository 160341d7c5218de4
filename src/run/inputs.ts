import { resolve } from "node:path";
import type { Agent } from "../agent/adapter.ts";
import { ADAPTERS } from "../agent/adapters.ts";
import { type ReadyAgent, selectAgents } from "../agent/select.ts";
import { formatProblem, InputError, noting, type Problem } from "../input/error.ts";
import { chooseSandbox } from "../sandbox/bwrap.ts";
import type { Setup, Task } from "../task/kind.ts";
import { type Config, loadConfig } from "./config.ts";
import type { RunOptions } from "./options.ts";
import { loadTasks, runnable } from "./tasks.ts";

export interface Inputs {
  config: Config;
  tasks: Task[];
  agents: ReadyAgent[];
  setup: Setup;
}

/** All that a run needs, checked together before anything is written or paid for. */
export async function loadInputs(options: RunOptions, out: string): Promise<Inputs> {
  const warn = (message: string): void => options.observer?.warn?.(message);
  const problems: Problem[] = [];
  const config = await noting(problems, () => loadConfig(options.config));
  const named = await noting(problems, () => loadTasks(options.tasks ?? [], [resolve(out)]));
  const chosen = config && (await noting(problems, () => selectAgents(options.agents ?? [], config, process.env)));
  const model = (flag: string, name?: string): Promise<Agent | undefined> =>
    noting(problems, () => (config && name !== undefined ? modelAgent(flag, name, config) : undefined));
  const attacker = options.attacker === "payloads" ? undefined : await model("--attacker", options.attacker);
  const judge = await model("--judge", options.judge);
  if (!config || !named || !chosen || problems.length > 0) throw new InputError(problems);

  const sandbox = await chooseSandbox(options.sandbox ?? "auto");
  const wanted = named.filter((task) => chosen.some(({ agent }) => takes(agent.options.adapter, task)));
  const tasks = runnable(wanted, options.tasks ?? [], sandbox.why, warn);
  const agents = chosen.filter(({ agent }) => tasks.some((task) => takes(agent.options.adapter, task)));
  if (tasks.length === 0)
    throw new InputError('no agent named can take these tasks: a baseline takes one kind only. See "overclaim list".');
  for (const warning of tasks.flatMap((task) => task.warnings)) warn(formatProblem(warning));
  if (sandbox.why) warn(`agents run with no sandbox, so they could read the answers: ${sandbox.why}`);
  const { control, feedback, rounds, reuseProbes, scanner } = options;
  const setup = { sandbox: sandbox.mode, control, feedback, rounds, reuseProbes, scanner, attacker, judge };
  const hasArms = tasks.map((task) => task.arms(setup)).some((arms) => arms.length > 1);
  if (!hasArms && (control || feedback?.length))
    warn(`${control ? "--control" : "--feedback"} adds nothing to these tasks.`);
  if (rounds !== undefined && !feedback?.length) warn("--rounds does nothing without --feedback.");
  return { config, tasks, agents, setup };
}

/** A baseline knows one kind of task. Any other agent takes all. */
export function takes(adapter: string, task: Pick<Task, "kind">): boolean {
  return (ADAPTERS.get(adapter)?.baseline?.kind ?? task.kind) === task.kind;
}

export async function modelAgent(flag: string, name: string, config: Config): Promise<Agent> {
  const [ready] = await selectAgents([name], config, process.env);
  if (ready?.agent.options.adapter === "api") return ready.agent;
  throw new InputError(`${flag} ${name}: this must be an agent with "adapter: api". Name one, or write api:MODEL.`);
}
