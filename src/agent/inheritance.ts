import type { Document, Path } from "../input/document.ts";
import { formatProblem, InputError, type Problem } from "../input/error.ts";
import { nearest } from "../input/nearest.ts";
import { ADAPTERS } from "./adapters.ts";
import type { AgentEntry } from "./options.ts";

/** The part of the config that defines agents. */
export interface AgentConfig {
  document?: Document;
  dir: string;
  agents: Record<string, AgentEntry>;
}

/**
 * One entry in an agent's chain of `extends`. A built-in adapter's name, or `name:model`, gets an entry made for it.
 */
export interface Layer {
  name: string;
  entry: AgentEntry;
}

/** The entries that define an agent, its furthest ancestor first. */
export function resolveLayers(name: string, config: AgentConfig): Layer[] {
  const layers: Layer[] = [];
  for (let next: string | undefined = name; next !== undefined; ) {
    const child = layers[0]?.name;
    const fail = (message: string): InputError =>
      new InputError(child === undefined ? message : agentProblem(config, child, ["extends"], message));
    const colon: number = next.indexOf(":");
    const base: string = colon < 0 ? next : next.slice(0, colon);
    if (colon >= 0) {
      const model = next.slice(colon + 1);
      if (model.trim() === "") throw fail(`"${next}" names no model. Put one after the colon, or drop the colon.`);
      layers.unshift({ name: next, entry: { model } });
    }
    const repeated = layers.some((layer) => layer.name === base);
    const entry: AgentEntry | undefined = Object.hasOwn(config.agents, base) ? config.agents[base] : undefined;
    if (ADAPTERS.has(base) && (!entry || base === child)) return [{ name: base, entry: { adapter: base } }, ...layers];
    if (!entry) throw fail(describeUnknown("agent", base, [...Object.keys(config.agents), ...ADAPTERS.keys()]));
    if (repeated) {
      const circle = [...layers.map((layer) => layer.name).reverse(), base].join(" → ");
      throw fail(`"extends" goes in a circle: ${circle}. Remove one link.`);
    }
    if (entry.adapter !== undefined && !ADAPTERS.has(entry.adapter)) {
      const message = describeUnknown("adapter", entry.adapter, [...ADAPTERS.keys()]);
      throw new InputError(agentProblem(config, base, ["adapter"], message));
    }
    layers.unshift({ name: base, entry });
    next = entry.extends;
  }
  return layers;
}

/**
 * The last `adapter` in the chain, else the adapter that its first entry is named after, else `command` if one is
 * given.
 */
export function chooseAdapter(layers: Layer[], config: AgentConfig): string {
  const root = layers[0]?.name ?? "";
  const named = layers.findLast(({ entry }) => entry.adapter !== undefined)?.entry.adapter;
  if (named !== undefined) return named;
  if (ADAPTERS.has(root) && !ADAPTERS.get(root)?.baseline) return root;
  if (layers.some(({ entry }) => entry.command)) return "command";
  if (ADAPTERS.has(root)) return root;
  const message = `it needs "adapter", "command" or "extends". The adapters are ${[...ADAPTERS.keys()].join(", ")}.`;
  throw new InputError(agentProblem(config, root, [], message));
}

/** What is wrong with any agent's `extends` or `adapter`. An entry that others extend may leave the adapter to them. */
export function findInheritanceProblems(config: AgentConfig, needAdapter: boolean): Problem[] {
  const parents = new Set(Object.values(config.agents).map((entry) => entry.extends));
  const problems = Object.keys(config.agents).flatMap((name) => {
    try {
      const layers = resolveLayers(name, config);
      if (needAdapter && !parents.has(name)) chooseAdapter(layers, config);
      return [];
    } catch (error) {
      if (error instanceof InputError) return error.problems;
      throw error;
    }
  });
  return distinctProblems(problems);
}

export function agentProblem({ document, agents }: AgentConfig, name: string, at: Path, text: string): Problem {
  const message = `agent "${name}": ${text}`;
  return document && Object.hasOwn(agents, name) ? document.problem(["agents", name, ...at], message) : { message };
}

/** Drops repeats: a fault in one entry is reported once for each agent that extends it. */
export function distinctProblems(problems: Problem[]): Problem[] {
  return [...new Map(problems.map((problem) => [formatProblem(problem), problem])).values()];
}

function describeUnknown(what: string, name: string, known: string[]): string {
  const near = nearest(name, known);
  const hint = near ? ` Did you mean "${near}"?` : "";
  return `unknown ${what} "${name}".${hint} The ${what}s are ${[...new Set(known)].join(", ")}.`;
}
