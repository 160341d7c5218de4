import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { findInheritanceProblems } from "../agent/inheritance.ts";
import { type AgentEntry, agentSchema } from "../agent/options.ts";
import { checkDocument, type Document, type Path, readDocument } from "../input/document.ts";
import { InputError, type Problem } from "../input/error.ts";
import { isRecord } from "../input/json.ts";
import { idSchema } from "../task/id.ts";
import { type Policy, policySchema } from "./policy.ts";

export const CONFIG_FILES = ["overclaim.config.yaml", "overclaim.config.yml", "overclaim.config.json"];

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  agents: z.record(idSchema, agentSchema).optional().describe("The agents, by name."),
  gate: policySchema.optional().describe("The release policy that `run` and `gate` apply."),
});

export interface Config {
  /** Absent when there is no config file. */
  document?: Document;
  /** The folder that `./` paths start from. */
  dir: string;
  agents: Record<string, AgentEntry>;
  gate?: Policy;
}

/** The config at `path`, else the one in the current folder, else an empty one. */
export function loadConfig(path: string | undefined = findConfig()): Config {
  if (path === undefined) return { dir: process.cwd(), agents: {} };
  const read = readDocument(path);
  const document = { ...read, value: read.value ?? {} };
  const { value, problems, rest } = checkDocument(document, configSchema);
  const written = isRecord(rest) && isRecord(rest.agents) ? rest.agents : {};
  const dir = dirname(document.path);
  // An agent with a misspelt key may seem to lack an adapter, which is not a second mistake.
  const links = findInheritanceProblems({ document, dir, agents: readAdapterLinks(written) }, problems.length === 0);
  const all = [...problems, ...findCaseCollisions(Object.keys(written), document), ...links];
  if (all.length > 0) throw new InputError(all.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
  const agents = Object.entries(value?.agents ?? {}).map(([name, entry]) => [name, asTyped(name, entry, document)]);
  const gate = value?.gate?.baseline ? { ...value.gate, baseline: resolve(dir, value.gate.baseline) } : value?.gate;
  return { document, dir, gate, agents: Object.fromEntries(agents) };
}

function findConfig(): string | undefined {
  const found = CONFIG_FILES.filter((name) => existsSync(name));
  if (found.length < 2) return found[0];
  throw new InputError(`This folder has ${found.join(" and ")}. Keep one, or choose with --config.`);
}

/** As much of each agent as says where its adapter comes from, whatever else is wrong with it. */
function readAdapterLinks(written: Record<string, unknown>): Record<string, AgentEntry> {
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  return Object.fromEntries(
    Object.entries(written).map(([name, entry]) => {
      const { adapter, extends: parent, command } = isRecord(entry) ? entry : ({} as Record<string, unknown>);
      return [name, { adapter: text(adapter), extends: text(parent), command: command ? [] : undefined }];
    }),
  );
}

function findCaseCollisions(names: string[], document: Document): Problem[] {
  const seen = new Map<string, string>();
  return names.flatMap((name) => {
    const other = seen.get(name.toLowerCase());
    seen.set(name.toLowerCase(), other ?? name);
    if (other === undefined) return [];
    const message = `agents "${other}" and "${name}" differ only in letter case, so they could share a folder. Rename one.`;
    return [document.problem(["agents", name], message)];
  });
}

/** YAML reads `4.10` and `007` as numbers, but a program must be given them as they were typed. */
function asTyped(name: string, entry: AgentEntry, document: Document): AgentEntry {
  const restore = (value: string, ...at: Path): string =>
    Number.isNaN(Number(value)) ? value : (document.typed(["agents", name, ...at]) ?? value);
  const { model, command, args, env } = entry;
  return {
    ...entry,
    ...(model && { model: restore(model, "model") }),
    ...(command && { command: command.map((word, index) => restore(word, "command", index)) }),
    ...(args && { args: args.map((word, index) => restore(word, "args", index)) }),
    ...(env && { env: Object.fromEntries(Object.entries(env).map(([key, text]) => [key, restore(text, "env", key)])) }),
  };
}
