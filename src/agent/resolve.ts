import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { InputError, messageOf, type Problem } from "../input/error.ts";
import { splitWords } from "../input/words.ts";
import type { Agent } from "./adapter.ts";
import { ADAPTERS } from "./adapters.ts";
import { type AgentConfig, agentProblem, chooseAdapter, type Layer } from "./inheritance.ts";
import type { AgentEntry, AgentOptions } from "./options.ts";
import { findRecordProblem } from "./record.ts";

const OPERATOR = /^(?:\|\|?|&&?|;|<|\d?>\S*)$/;

export type Environment = Record<string, string | undefined>;

export interface Resolved {
  agent: Agent;
  /** The options with `extends` applied and strings split into words, but paths and variables as written. */
  written: AgentOptions;
  /**
   * One for each variable that is not set, or for a wrong `record`. If there are any, the agent must not run, and serves
   * only to find more problems.
   */
  problems: Problem[];
}

export function resolveAgent(name: string, layers: Layer[], config: AgentConfig, env: Environment): Resolved {
  const entries = layers.map((layer) => splitCommandLines(layer, config));
  const { extends: _parent, ...merged }: AgentEntry = Object.assign({}, ...entries);
  if (merged.env) merged.env = Object.assign({}, ...entries.map((entry) => entry.env));
  const written = { ...merged, adapter: chooseAdapter(layers, config) };
  const problems: Problem[] = [];
  const findOwner = (has: (entry: AgentEntry) => unknown): string =>
    layers.findLast(({ entry }) => has(entry) !== undefined)?.name ?? name;
  const expand = (option: "env" | "record", values: Record<string, string>): Record<string, string> => {
    const expanded = Object.entries(values).map(([key, text]) => [
      key,
      expandVariables(text, (variable, fallback) => {
        const value = fallback === undefined ? env[variable] : env[variable] || fallback;
        if (typeof value === "string") return value;
        const owner = findOwner((entry) => (option === "env" ? entry.env?.[key] : entry.record));
        const message = `${key} needs the variable ${variable}, which is not set. Export it before the run.`;
        problems.push(agentProblem(config, owner, [option, key], message));
        return "";
      }),
    ]);
    return Object.fromEntries(expanded);
  };
  const { command, args, expose, record } = written;
  const options: AgentOptions = {
    ...written,
    ...(command && { command: command.map((word) => resolveRelativeWord(word, config.dir)) }),
    ...(args && { args: args.map((word) => resolveRelativeWord(word, config.dir)) }),
    ...(written.module && { module: resolvePath(written.module, config.dir, env) }),
    ...(expose && { expose: expose.map((path) => resolvePath(path, config.dir, env)) }),
    ...(written.env && { env: expand("env", written.env) }),
    ...(typeof record === "object" && { record: expand("record", record) }),
  };
  const fault = problems.length === 0 && findRecordProblem(options, ADAPTERS.get(options.adapter)?.record);
  if (fault)
    problems.push(
      agentProblem(
        config,
        findOwner((entry) => entry.record),
        ["record"],
        fault,
      ),
    );
  const inherited = Object.entries(env).filter((pair): pair is [string, string] => pair[1] !== undefined);
  return { agent: { name, options, env: { ...Object.fromEntries(inherited), ...options.env } }, written, problems };
}

/** Replaces `${NAME}` and `${NAME:-default}`. `$${` stands for `${` itself. */
export function expandVariables(text: string, read: (name: string, fallback?: string) => string): string {
  return text.replace(/\$\$\{|\$\{([A-Za-z_]\w*)(?::-([^{}]*))?\}/g, (_all, name?: string, fallback?: string) =>
    name === undefined ? "${" : read(name, fallback),
  );
}

/** Splits `--name=value` into `--name=` and `value`. For any other word, the option is empty. */
export function splitOption(word: string): [option: string, value: string] {
  const option = /^--?[\w.-]+=/.exec(word)?.[0] ?? "";
  return [option, word.slice(option.length)];
}

function resolveRelativeWord(word: string, dir: string): string {
  const [option, value] = splitOption(word);
  return /^\.\.?[\\/]/.test(value) ? option + join(dir, value.replaceAll("\\", "/")) : word;
}

function resolvePath(path: string, dir: string, env: Environment): string {
  return resolve(
    dir,
    path.replaceAll("\\", "/").replace(/^~(?=\/|$)/, () => env.HOME ?? homedir()),
  );
}

/**
 * Splits `command` and `args` into words where each is one string, unless it is the path of a file. `args: [x]` is not
 * split.
 */
function splitCommandLines({ name, entry }: Layer, config: AgentConfig): AgentEntry {
  const split = { ...entry };
  for (const key of ["command", "args"] as const) {
    const [line, ...more] = entry[key] ?? [];
    if (line === undefined || more.length > 0) continue;
    if (key === "args" && config.document?.typed(["agents", name, key]) === undefined) continue;
    if (/[\\/]/.test(line) && existsSync(resolveRelativeWord(line, config.dir))) continue;
    try {
      // A shell would take the backslashes out of .\bot\review.mjs.
      split[key] = splitWords(line.replace(/(?<=^|[\s"'=])\.\.?\\[^\s"']*/g, (path) => path.replaceAll("\\", "/")));
    } catch (error) {
      throw new InputError(agentProblem(config, name, [key], `"${key}": ${messageOf(error)}`));
    }
    const operator = split[key]?.find((word) => OPERATOR.test(word) && ` ${line} `.includes(` ${word} `));
    if (operator) {
      const message = `"${key}" holds ${operator}, but no shell runs it. Write command: [sh, -c, "…"], or use a script.`;
      throw new InputError(agentProblem(config, name, [key], message));
    }
  }
  return split;
}
