import { InputError, type Problem } from "../input/error.ts";
import type { Adapter, Agent } from "./adapter.ts";
import { ADAPTERS } from "./adapters.ts";
import { hashIdentity } from "./identity.ts";
import {
  type AgentConfig,
  chooseAdapter,
  distinctProblems,
  findInheritanceProblems,
  resolveLayers,
} from "./inheritance.ts";
import { maskRecordUrls } from "./record.ts";
import { type Environment, resolveAgent } from "./resolve.ts";
import { findSecrets, maskText } from "./secrets.ts";
import { watchFiles } from "./watch.ts";

export interface ReadyAgent {
  agent: Agent;
  adapter: Adapter;
  /** Changes when the agent does. */
  identity: string;
  /** Throws if a file that the identity covers has been edited. */
  checkUnchanged(): Promise<void>;
  baseline: boolean;
  version?: string;
  secrets: string[];
  /** The options as written, with no secret. */
  shown: Record<string, unknown>;
}

/** The agents named, else the config's, else the baselines, each checked. Throws one InputError with every problem. */
export async function selectAgents(names: string[], config: AgentConfig, env: Environment): Promise<ReadyAgent[]> {
  const wanted = names.length > 0 ? [...new Set(names)] : defaultAgentNames(config);
  const problems = [...findInheritanceProblems(config, true), ...findCaseCollisions(wanted)];
  const ready: ReadyAgent[] = [];
  for (const result of await Promise.allSettled(wanted.map((name) => prepare(name, config, env)))) {
    if (result.status === "fulfilled") ready.push(result.value);
    else if (result.reason instanceof InputError) problems.push(...result.reason.problems);
    else throw result.reason;
  }
  if (problems.length > 0) throw new InputError(distinctProblems(problems));
  return ready;
}

export function addPromptSuffix({ options }: Agent, prompt: string): string {
  const suffix = options.promptSuffix?.trim();
  return suffix ? `${prompt.trimEnd()}\n\n${suffix}\n` : prompt;
}

export function defaultAgentNames(config: AgentConfig): string[] {
  const names = Object.keys(config.agents);
  if (names.length === 0) return [...ADAPTERS].filter(([, { baseline }]) => baseline?.byDefault).map(([name]) => name);
  // An entry with no adapter only holds settings for those that extend it. Other faults are reported by `selectAgents`.
  return names.filter((name) => {
    try {
      return chooseAdapter(resolveLayers(name, config), config);
    } catch {
      return false;
    }
  });
}

function findCaseCollisions(names: string[]): Problem[] {
  return names.flatMap((name) => {
    const first = names.find((other) => other.toLowerCase() === name.toLowerCase());
    return first === name ? [] : [{ message: `agents "${first}" and "${name}" differ only in letter case. Use one.` }];
  });
}

async function prepare(name: string, config: AgentConfig, env: Environment): Promise<ReadyAgent> {
  const layers = resolveLayers(name, config);
  const resolved = resolveAgent(name, layers, config, env);
  const { agent, written, problems } = resolved;
  const entry = ADAPTERS.get(agent.options.adapter);
  if (!entry) throw new Error(`The adapter "${agent.options.adapter}" passed the check but is not in the table.`);
  const secrets = [...new Set([...findSecrets(env), ...findSecrets(agent.env)])];
  try {
    const adapter = await (await entry.load())(agent);
    const version = (await adapter.check?.())?.version;
    if (problems.length === 0) {
      const shown = JSON.parse(JSON.stringify({ ...written, record: maskRecordUrls(written.record) }), (key, value) =>
        typeof value === "string" && key !== "adapter" ? maskText(value, secrets) : value,
      );
      const { identity, files } = await hashIdentity(resolved, config.dir, env);
      return {
        agent,
        adapter,
        identity,
        checkUnchanged: watchFiles(name, files),
        baseline: entry.baseline !== undefined,
        secrets,
        shown,
        ...(version && { version }),
      };
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const configured = layers.filter((layer) => Object.hasOwn(config.agents, layer.name));
    const owner = configured.findLast((layer) => layer.entry.command) ?? configured.at(-1);
    for (const problem of error.problems) {
      const message = maskText(problem.message, secrets);
      const placed = owner && !problem.file && config.document?.problem(["agents", owner.name, "command"], message);
      problems.push(placed || { ...problem, message });
    }
  }
  throw new InputError(problems);
}
