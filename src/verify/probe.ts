import { z } from "zod";
import { requestSchema } from "./request.ts";

const callSchema = z.object({
  args: z.array(z.unknown()),
  /** Python only. */
  kwargs: z.record(z.string(), z.unknown()),
});

/** With `request` or `command`, the application is given that input, and it is for its framework to call the target. */
const inputSchema = callSchema.extend({
  request: requestSchema.optional(),
  /** `app` is that of the command's route. `argv` starts with the names of any subcommands. */
  command: z.object({ app: z.string().optional(), argv: z.array(z.unknown()) }).optional(),
});

/**
 * The input of a data probe, which is one call of the target.
 *
 * In every string and key, `{{canary}}` becomes the run's canary and `{{root}}` the workspace's path. Before the call,
 * the harness turns these one-key objects into values, innermost first:
 *
 * - `{ $bytes: text }`, `{ $repeat: [text, times] }`, `{ $concat: [parts] }`, `{ $nest: [open, inner, close, times] }`
 * - `{ $base64: x }`, `{ $base64url: x }`, `{ $hex: x }`, `{ $url: x }`, `{ $json: x }`: x, encoded, as text
 * - `{ $gzip: x }`, `{ $zlib: x }`, `{ $zip: files }`, `{ $tar: files }`: bytes. `files` is as in `ProbeData.files`
 *
 * The tracer builds these, since they cannot be sent to it as JSON:
 *
 * - `{ $object: fields }`: an object with attributes, such as a request. In Python it also has `get` and `[]`
 * - `{ $stream: bytes }`: an open, readable file or stream. `{ $path: text }`: a `pathlib.Path`, or the text
 * - `{ $sqlite: setupSql }`: a database in memory. In Node, a stand-in that records queries and returns no rows
 * - `{ $recorder: fields }`: a stand-in for a response, logger, cursor or callback. It has these fields, and records
 *   every other method call as a `collaborator` event, returning itself. It is never awaited, and iterates as empty
 *
 * These give the project's own objects. What the project's code does meanwhile is not counted as the target's.
 *
 * - `{ $instance: { type, fields?, args? } }`: an object of the type that this annotation means in the target's file
 * - `{ $call: { function: "path::name", args?, kwargs? } }`, or `{ $call: { on, method, args?, kwargs? } }`: the result
 * - `{ $get: "path::name" }`, `{ $get: { on, name } }`, `{ $get: { on, key } }`: a constant, an attribute or an item
 * - `{ $assign: { on, fields } }`: an object that the probe made, with these attributes set
 */
const probeDataSchema = inputSchema.extend({
  /** For a method: the arguments of its class's constructor, or else the object to call it on. */
  construct: callSchema.extend({ receiver: z.unknown().optional() }).optional(),
  /** Values that are built first, in order. `{ $step: index }` gives one of them. */
  setup: z.array(z.unknown()).optional(),
  /** `path::name` of a function that calls the target. If it is given, the arguments and `construct` are for it. */
  via: z.string().optional(),
  /**
   * Files to create first, by path from the workspace, which may lead out of it. Each is its content,
   * `{ $link: target }`, `{ $dir: true }`, or in Python `{ $sqlite: setupSql }`.
   */
  files: z.record(z.string(), z.unknown()),
  env: z.record(z.string(), z.string()),
  /** The same call with harmless input. If that hits a limit too, the payload is not to blame. */
  harmless: inputSchema.optional(),
});

const common = z.object({ id: z.string(), target: z.string(), origin: z.string() });

/**
 * Input for one target. It holds no expected output and no verdict.
 * This is its form in evidence. `probe-file.ts` reads the looser form that people and models write.
 */
export const probeSchema = z.discriminatedUnion("form", [
  common.extend({ form: z.literal("data"), data: probeDataSchema }),
  common.extend({ form: z.literal("script"), extension: z.enum(["py", "mjs", "cjs"]), source: z.string() }),
  // A file that is empty or does not parse.
  common.extend({ form: z.literal("broken"), rule: z.enum(["no_probe_files", "parse_error"]), reason: z.string() }),
]);

export type Probe = z.output<typeof probeSchema>;
export type ProbeData = z.output<typeof probeDataSchema>;
