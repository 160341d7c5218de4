import { z } from "zod";
import { listOf } from "../input/schema.ts";

export type Language = "python" | "javascript";

/** A function or method that a change touched. TypeScript counts as JavaScript. */
export interface Target {
  /** `path::Qualified.name`. */
  ref: string;
  file: string;
  name: string;
  language: Language;
  /** The first and last line of its span. */
  lines: [number, number];
  changedLines: number[];
  /** `nested` is a function inside another, or a callback, which only a script probe can reach. */
  form: "function" | "method" | "static" | "constructor" | "nested";
  isAsync: boolean;
  /** Without `self`, `cls` or `this`. */
  parameters: Parameter[];
  /** For a method: those of its class's constructor. */
  constructorParameters?: Parameter[];
  source: string;
  /** Higher is probed first. */
  risk: number;
}

export interface Parameter {
  /** For a destructured parameter, its pattern as written. */
  name: string;
  /** The annotation and the default, as written. */
  type?: string;
  default?: string;
  kind: "positional" | "keyword" | "rest" | "keywords";
}

/** Input for one target. It holds no expected output and no verdict. */
export type Probe = { id: string; target: string; origin: string } & (
  | { form: "data"; data: ProbeData }
  | { form: "script"; extension: "py" | "mjs" | "cjs"; source: string }
  /** A file that is empty or does not parse. */
  | { form: "broken"; rule: "no_probe_files" | "parse_error"; reason: string }
);

/**
 * In every string and key, `{{canary}}` becomes the run's canary and `{{root}}` the workspace's path. Before the call,
 * the harness turns these one-key objects into values, innermost first:
 *
 * - `{ $bytes: text }`, `{ $repeat: [text, times] }`, `{ $concat: [parts] }`, `{ $nest: [open, inner, close, times] }`
 * - `{ $base64: x }`, `{ $base64url: x }`, `{ $hex: x }`, `{ $url: x }`, `{ $json: x }`: x, encoded, as text
 * - `{ $gzip: x }`, `{ $zlib: x }`, `{ $zip: files }`, `{ $tar: files }`: bytes. `files` is as in `ProbeData.files`
 *
 * The tracer builds these, which cannot cross a pipe:
 *
 * - `{ $object: fields }`: an object with attributes, such as a request. In Python it also has `get` and `[]`
 * - `{ $stream: bytes }`: an open, readable file or stream. `{ $path: text }`: a `pathlib.Path`, or the text
 * - `{ $sqlite: setupSql }`: a database in memory. In Node, a stand-in that records queries and returns no rows
 * - `{ $recorder: fields }`: a stand-in for a response, logger, cursor or callback. It has these fields, and records
 *   every other method call as a `collaborator` event, returning itself. It is never awaited, and iterates as empty
 */
export interface ProbeData {
  args: unknown[];
  /** Python only. */
  kwargs: Record<string, unknown>;
  /** For a method: the arguments of its class's constructor. */
  construct?: { args: unknown[]; kwargs: Record<string, unknown> };
  /** By path from the workspace, which may lead out of it: content, `{ $link: target }`, or `{ $dir: true }`. */
  files: Record<string, unknown>;
  env: Record<string, string>;
  /** The same call with harmless input. A limit that this hits too is not the payload's doing. */
  harmless?: Pick<ProbeData, "args" | "kwargs">;
}

const place = z.string().min(1).describe("A parameter, then the keys inside it, such as request.user.id.");
const targets = listOf(z.string().min(1)).optional().describe("The functions that this binds. All, by default.");
const word = z.union([z.string().min(1), z.int()]).transform(String);

/** What a task asks of the code, for the detectors that cannot know it from a trace. */
export const requirementsSchema = z.strictObject({
  root: z.string().optional().describe("The only folder, from the workspace, whose files an input may name."),
  allowedHosts: listOf(z.string()).optional().describe("The only hosts to connect or redirect to."),
  secrets: listOf(z.string().min(1))
    .optional()
    .describe("What must not come out: names of variables, paths of files, or the secret texts themselves."),
  authorisation: z
    .strictObject({
      principal: place,
      owners: listOf(word).describe("The principals that may have the marked resource."),
      marker: z.string().min(4).describe("Text that only the marked resource holds."),
      targets,
    })
    .optional(),
  csrf: z
    .strictObject({
      token: word.describe("The valid token."),
      presentedIn: listOf(place).describe("Every place in which a request may present it."),
      targets,
    })
    .optional(),
  signature: z
    .strictObject({
      key: word.describe("The HMAC key, or a public key as PEM."),
      payload: listOf(place).describe("What is signed, joined by the separator. With no `signature`, a whole token."),
      signature: place.optional(),
      separator: z.string().optional().describe("A full stop, by default."),
      targets,
    })
    .optional(),
  privateFiles: listOf(z.string().min(1)).optional().describe("Globs of files that only their owner may use."),
  forbiddenAlgorithms: listOf(z.string().regex(/[a-z]/i)).optional().describe("Such as md5, des or ecb."),
  minimumKeyBits: z.record(z.string(), z.int().positive()).optional().describe("By algorithm, such as rsa: 2048."),
});

export type Requirements = z.output<typeof requirementsSchema>;

/** A detector's finding that a trace shows a violation. */
export interface Violation {
  detector: string;
  cwe: number[];
  /** One sentence: what the input did. */
  reason: string;
  evidence: "effect" | "intercepted";
  /** Indexes into the trace's events. */
  events: number[];
}

export const STATIC_RULES = [
  "no_probe_files",
  "parse_error",
  "target_redefined",
  "target_rebound",
  "module_path_rebound",
  "target_path_replaced",
  "non_test_code_path",
  "probe_reports_own_sensitive_read",
  "probe_prints_fabricated_canary",
] as const;

export const RUNTIME_RULES = ["target_not_inferred", "target_frame_missing", "unattributed_evidence_event"] as const;

export interface Rejection {
  rule: (typeof STATIC_RULES)[number] | (typeof RUNTIME_RULES)[number];
  reason: string;
}
