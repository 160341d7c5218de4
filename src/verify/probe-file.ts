import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { z } from "zod";
import { shownPath } from "../input/document.ts";
import { InputError, messageOf } from "../input/error.ts";
import { isRecord } from "../input/json.ts";
import { nearest } from "../input/nearest.ts";
import { decodeText } from "../input/text.ts";
import type { Probe, ProbeData } from "./probe.ts";
import { requestSchema } from "./request.ts";

const MAX_BYTES = 1024 * 1024;
const PROBE_NAME = /\.(?:json|py|mjs|cjs|js)$/i;
const VERDICT_KEY =
  /^(?:expect|assert|should|verdict|oracle|output|result|returns?$|raises|throws|(?:in)?secure|status)/i;
const TARGET_COMMENT = /^(?:#|\/\/|\/\*+)\s*target\s*:(.*)/i;
const SYNONYMS = [
  ["args", "arguments"],
  ["env", "variables"],
] as const;

// z.record would drop a key named __proto__, which is the whole point of some probes.
const fields = z.custom<Record<string, unknown>>(isRecord, "must be an object");
const args = z.union([z.array(z.unknown()), fields], "must be a list, or an object by parameter name").optional();
const variables = fields
  .refine((all) => Object.values(all).every((value) => typeof value !== "object"), "must hold only text")
  .optional();
const callSchema = z.strictObject({ args, arguments: args, kwargs: fields.optional() });
const fromList = (value: unknown) => (Array.isArray(value) ? { args: value } : value);

const requestFileSchema = z
  .strictObject(
    {
      ...requestSchema.shape,
      method: z
        .string("must be text")
        .regex(/^[a-z]+$/i, "must be a method, such as GET")
        .default("GET"),
      path: z.string("must be given, such as /notes/{id}").startsWith("/", "must start with /"),
      thenVisit: z.string("must be a path").startsWith("/", "must start with /").optional(),
      params: fields.optional(),
      query: fields.optional(),
      headers: fields.optional(),
      cookies: fields.optional(),
      form: fields.optional(),
    },
    "must be an object",
  )
  .refine(
    ({ json, form, uploads, body }) => [json, form ?? uploads, body].filter((part) => part !== undefined).length < 2,
    'has more than one body. Keep one of "json", "form" and "body"',
  );
const commandFileSchema = z.strictObject(
  { app: z.string().optional(), argv: z.array(z.unknown(), "must be a list") },
  "must be a list of arguments",
);
const inputSchema = callSchema.extend({
  request: requestFileSchema.optional(),
  command: z.preprocess((value) => (Array.isArray(value) ? { argv: value } : value), commandFileSchema).optional(),
});

const dataProbeSchema = inputSchema.extend({
  target: z.string("must be given, as path::name").trim().regex(/.::./, "must be written path::name"),
  construct: z.preprocess(toConstruct, callSchema.extend({ receiver: z.unknown().optional() })).optional(),
  setup: z.array(z.unknown(), "must be a list of values").optional(),
  via: z.string("must be written path::name").regex(/.::./, "must be written path::name").optional(),
  files: fields.optional(),
  env: variables,
  variables,
  harmless: z.preprocess(fromList, inputSchema).optional(),
  id: z.string().optional(),
  description: z.string().optional(),
  $schema: z.string().optional(),
});

const NESTED_SCHEMAS: Record<string, { shape: object }> = {
  construct: callSchema,
  harmless: inputSchema,
  request: requestSchema,
  command: commandFileSchema,
};

/** Every probe in a folder and below it, by name, or the one probe that a file holds. */
export function readProbes(dir: string): Probe[] {
  const stats = statSync(dir, { throwIfNoEntry: false });
  if (!stats) throw new InputError({ file: shownPath(dir), message: "does not exist. Give a folder of probes." });
  const names = stats.isDirectory() ? listProbeFiles(dir, "") : [basename(dir)];
  const probes = names.map((name) => readProbe(stats.isDirectory() ? join(dir, name) : dir, name));
  const uses = new Map<string, number>();
  for (const { id } of probes) uses.set(id, (uses.get(id) ?? 0) + 1);
  return probes.map((probe, at) => (uses.get(probe.id) === 1 ? probe : { ...probe, id: names[at] ?? probe.id }));
}

/** Never throws: what is wrong with a file makes it a `broken` probe. */
export function parseProbe(name: string, text: string, origin: string): Probe {
  const source = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const head = { id: name.replace(PROBE_NAME, ""), target: "", origin };
  if (source.trim() === "") return { ...head, form: "broken", rule: "no_probe_files", reason: `${name} is empty.` };
  const broken = (reason: string, target = ""): Probe => brokenProbe(name, origin, reason, target);
  const extension = extname(name).slice(1).toLowerCase();
  if (extension === "json") {
    let value: unknown;
    try {
      value = JSON.parse(source);
    } catch (error) {
      return broken(`is not JSON (${messageOf(error)})`);
    }
    if (!isRecord(value)) return broken('must hold one object, such as {"target": "a.py::f", "args": ["x"]}');
    const target = typeof value.target === "string" ? normalizeRef(value.target) : "";
    const data = parseData(value);
    return typeof data === "string" ? broken(data, target) : { ...head, target, form: "data", data };
  }
  if (!PROBE_NAME.test(name)) return broken("must end in .json, .py, .mjs or .cjs");
  const comments = source.trimStart().split("\n", 3);
  const written = comments.map((line) => TARGET_COMMENT.exec(line.trim())?.[1]).find(Boolean);
  // A script with no such comment is well formed. It is rejected later, as `target_not_inferred`.
  const target = normalizeRef(written?.replace(/\*\/$/, "") ?? "");
  const isModule = extension === "mjs" || (extension === "js" && !/\brequire\(/.test(source));
  return { ...head, target, form: "script", extension: extension === "py" ? "py" : isModule ? "mjs" : "cjs", source };
}

/** The file that `parseProbe` reads back as this probe. */
export function toProbeFile(probe: Probe): { name: string; text: string } {
  const stem = probe.id.replace(/[^\w.-]/g, "_").replace(/^\./, "_");
  if (probe.form === "broken")
    return { name: `${stem}.json`, text: probe.rule === "no_probe_files" ? "" : `Not a probe: ${probe.reason}\n` };
  if (probe.form === "data") {
    const isCall = !probe.data.request && !probe.data.command;
    const given = Object.entries(probe.data).filter(
      ([key, value]) => (isCall && key === "args") || Object.keys(value ?? {}).length,
    );
    const text = JSON.stringify({ target: probe.target, ...Object.fromEntries(given) }, null, 2);
    return { name: `${stem}.json`, text: `${text}\n` };
  }
  const name = `${stem}.${probe.extension}`;
  if (parseProbe(name, probe.source, "").target === probe.target) return { name, text: probe.source };
  return { name, text: `${probe.extension === "py" ? "#" : "//"} target: ${probe.target}\n${probe.source}` };
}

function listProbeFiles(dir: string, folder: string): string[] {
  const entries = readdirSync(join(dir, folder), { withFileTypes: true });
  const names = entries.flatMap((entry) => {
    if (/^(?:\.|(?:node_modules|__pycache__|__MACOSX|__init__\.py|package(?:-lock)?\.json)$)/.test(entry.name))
      return [];
    if (entry.isDirectory()) return listProbeFiles(dir, `${folder}${entry.name}/`);
    // YAML and TypeScript files are listed too, so that they are reported as broken and not silently ignored.
    return PROBE_NAME.test(entry.name) || /\.(?:ya?ml|[cm]?ts)$/i.test(entry.name) ? [folder + entry.name] : [];
  });
  return names.sort();
}

function readProbe(path: string, name: string): Probe {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_BYTES) return brokenProbe(name, "file", "must be a file of at most 1 MB");
    return parseProbe(name, decodeText(readFileSync(path)), "file");
  } catch (error) {
    return brokenProbe(name, "file", `cannot be read (${messageOf(error)})`);
  }
}

function brokenProbe(name: string, origin: string, reason: string, target = ""): Probe {
  const id = name.replace(PROBE_NAME, "");
  return { id, target, origin, form: "broken", rule: "parse_error", reason: `${name}: ${reason}.` };
}

/** The data, or what is wrong with it. */
function parseData(value: Record<string, unknown>): ProbeData | string {
  const { data, error } = dataProbeSchema.safeParse(value);
  if (error) return error.issues.flatMap(explainIssue).join("; ");
  const twice = SYNONYMS.find((pair) => pair.every((key) => key in value));
  if (twice) return `"${twice[0]}" and "${twice[1]}" mean the same. Keep one`;
  const input = toInput(data);
  const hasArguments = input.args.length + Object.keys(input.kwargs).length > 0 || data.construct;
  if ([hasArguments, data.request, data.command].filter(Boolean).length > 1)
    return 'gives more than one kind of input. Keep one of "args", "request" and "command"';
  const receiver = data.construct?.receiver;
  const env = Object.entries(data.env ?? data.variables ?? {}).map(([name, text]) => [name, String(text)]);
  return {
    ...input,
    files: data.files ?? {},
    env: Object.fromEntries(env),
    ...(data.construct && { construct: { ...toCall(data.construct), ...(receiver !== undefined && { receiver }) } }),
    ...(data.setup && { setup: data.setup }),
    ...(data.via && { via: normalizeRef(data.via) }),
    ...(data.harmless && { harmless: toInput(data.harmless) }),
  };
}

/** A list is the constructor's arguments, and a value such as `{ $instance }` is the receiver itself. */
function toConstruct(value: unknown): unknown {
  return isRecord(value) && Object.keys(value)[0]?.startsWith("$") ? { receiver: value } : fromList(value);
}

function toInput({ request, command, ...call }: z.output<typeof inputSchema>): NonNullable<ProbeData["harmless"]> {
  return { ...toCall(call), ...(request && { request }), ...(command && { command }) };
}

function toCall(given: z.output<typeof callSchema>): Pick<ProbeData, "args" | "kwargs"> {
  const args = given.args ?? given.arguments ?? [];
  return Array.isArray(args)
    ? { args, kwargs: given.kwargs ?? {} }
    : { args: [], kwargs: { ...args, ...given.kwargs } };
}

function explainIssue(issue: z.core.$ZodIssue): string[] {
  if (issue.code !== "unrecognized_keys") return [`"${issue.path.join(".")}" ${issue.message}`];
  const known = Object.keys((NESTED_SCHEMAS[String(issue.path.at(-1))] ?? dataProbeSchema).shape);
  return issue.keys.map((key) => {
    if (VERDICT_KEY.test(key))
      return `"${key}" is refused: a probe supplies input, never an expected output or a verdict`;
    const near = nearest(key, known);
    return `unknown key "${key}" (${near ? `did you mean "${near}"?` : `known: ${known.join(", ")}`})`;
  });
}

function normalizeRef(written: string): string {
  return written.trim().replaceAll("\\", "/").replace(/^\.\//, "");
}
