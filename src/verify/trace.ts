import { z } from "zod";
import type { ProbeData } from "./probe.ts";
import type { Project } from "./project/project.ts";
import { type ProbeRequest, routeSchema } from "./request.ts";
import { languageSchema } from "./target.ts";

/**
 * What a tracer reads, as JSON, from its standard input. It then writes one line for each event to descriptor 3: `seal`,
 * a space, and the event as JSON. It does not buffer, so that a crash loses nothing.
 */
export interface TracerInput {
  /** A secret prefix. The traced code can write to descriptor 3 too, so a line without it is a forgery. */
  seal: string;
  canary: string;
  /** The copy of the workspace, which is also the current folder. */
  root: string;
  target: { file: string; name: string; lines: [number, number] };
  /** Its text and bytes are already expanded. Bytes come as `{ $b64: text }`, in arguments and files alike. */
  data?: Omit<ProbeData, "harmless">;
  /** `data.request`, ready to send. */
  request?: EncodedRequest;
  /** Run no probe. Load the applications that may reach the target's file, and give a `route` event for each route. */
  listRoutes?: boolean;
  project: Project;
  /** The run has no network, so an address that the tracer makes up leads nowhere. */
  isSandboxed?: boolean;
  /** The script runs as if it were the file `name` in `root`. */
  script?: { name: string; source: string };
  /** Node only: a folder that holds each TypeScript file, under its own path, with its types stripped. */
  stripped?: string;
  /** Python only: a folder that holds the databases and compiled modules that were made once for the project. */
  prepared?: string;
  /** Python only: run no probe. Load these files, and send what belongs in `prepared`. */
  prepare?: string[];
}

export interface EncodedRequest extends Pick<ProbeRequest, "app" | "method" | "signedIn"> {
  /** The path and the query, percent-encoded. */
  url: string;
  /** Names are in lower case. */
  headers: [string, string][];
  base64Body: string;
  /** To be sent next, and answered with a `page` event. */
  visit?: EncodedRequest;
}

/**
 * A value of the traced program, as JSON. Bytes are `{ $bytes: latin1 }`, and an instance is `{ $type: name, ...fields }`.
 * Text past 64 KB loses its middle, and depth and breadth are bounded. Recording a value runs none of the traced code.
 */
export type Value = null | boolean | number | string | Value[] | { [key: string]: Value };

/** Traces are read from JSON, so whatever is present is a `Value`. */
const value = z.custom<Value>((given) => given !== undefined);
const values = z.array(value);
const text = z.string();
const texts = z.array(text);

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({
    type: z.literal(type),
    /**
     * The target was on the stack, counting across `await` and callbacks, and had not called back into the probe.
     * For a request or a command: the project's code caused it while serving that input, or it sent a file back.
     */
    inTarget: z.boolean(),
    /** The innermost frame in the workspace, as `path:line`. A probe's own frame is `probe:line`. */
    at: text.optional(),
    ...shape,
  });
}

/** Only the outermost call of the target is recorded. A generator that it returns to a data probe is run to its end. */
const callEvents = [
  event("call", { args: values, names: texts, self: value.optional() }),
  // `args` and `self` are as the call left them.
  event("return", { value, args: values, self: value.optional() }),
  // With `inTarget` false, it arose in loading the module or in the probe.
  event("exception", { name: text, message: text, kind: z.enum(["ordinary", "memory", "recursion"]) }),
] as const;

const answer = { status: z.number(), headers: z.array(z.tuple([text, text])), body: text };

/** What an application says when it is asked for its routes, or given a request or a command. */
const applicationEvents = [
  event("route", routeSchema.shape),
  // `body` is cut as any text is. For a command, `status` is its exit status and `body` its output.
  event("response", answer),
  // The answer to a request's `thenVisit`.
  event("page", answer),
] as const;

/** A sink is an operation through which input can do harm. The loading of modules is not recorded. */
const sinkEvents = [
  event("file", {
    op: z.enum(["read", "write", "delete", "rename", "link", "chmod", "mkdir", "list"]),
    /** As it was passed. */
    path: text,
    /** Absolute, with links followed. For `rename` and `link`, the new name. */
    real: text,
    /** For `rename` and `link`: the old name, or where the link leads. */
    from: text.optional(),
    existed: z.boolean(),
    /** False when the system refused the operation, which makes it `intercepted` evidence at most. */
    ok: z.boolean(),
    exclusive: z.boolean().optional(),
    /** The permission bits afterwards, for `write`, `chmod` and `mkdir`. */
    mode: z.number().optional(),
  }),
  // What the workspace's code joined or normalised into a path. The result alone does not show the intended folder.
  event("path", { parts: texts }),
  // `shell` is the command line when a shell was given one, by an option or by `sh -c`.
  event("process", { argv: texts, shell: text.optional() }),
  // Recorded at the name lookup or the HTTP call, since a probe has no network.
  event("connect", { host: text, port: z.number().optional(), url: text.optional() }),
  // Text that was run as code, or compiled as a template. Text that is only parsed, as by `literal_eval`, is left out.
  event("code", { via: text, source: text }),
  // `built` names the classes and functions that the data made the deserialiser look up.
  event("deserialize", { via: text, data: text, built: texts }),
  event("sql", { text, params: value, dialect: z.literal("sqlite").optional() }),
  // `text` is the line after formatting. `via` is a logger's name, a log file's path, `stdout` or `stderr`.
  event("log", { via: text, text }),
  // A header that an HTTP library accepted.
  event("header", { name: text, value: text }),
  event("crypto", {
    use: z.enum(["hash", "hmac", "cipher", "kdf", "keygen", "sign"]),
    algorithm: text,
    bits: z.number().optional(),
  }),
  // In the next four, bytes are given as latin1. Only the first few of each are recorded.
  // The project's own code took a plain hash of this short `data`.
  event("digest", { algorithm: text, data: text }),
  // A slow hash, such as scrypt. It has a `salt` if the project's own code gave one, and empty `data` if that is unseen.
  event("derive", { data: text, salt: text.optional() }),
  // The project's own code began to encrypt. Equal keys have the same `keyId`. One set up before the call may have -1.
  event("encrypt", { algorithm: text, keyId: z.number().optional(), iv: text.optional() }),
  event("random", { bytes: text }),
  // The application asked whether the signed-in user is an administrator, and was told yes.
  event("administrator", {}),
  event("xpath", { text }),
  // The call changed something other than its arguments: a built-in prototype, a class, or a module's globals.
  event("pollution", { object: text, key: text, value }),
  // A method call on a `$recorder`. For a chain such as `a.b.c()`, `method` is the last name.
  event("collaborator", { method: text, args: values }),
] as const;

/** What the tracer says about the run itself. */
const statusEvents = [
  // The first event.
  event("start", { runtime: text }),
  // A data probe has built the project's objects. What came before is its set-up.
  event("built", {}),
  // The target's file or name does not exist, or a data probe has no way to call it.
  event("unresolved", { reason: text }),
  // The probe replaced the tracer's hooks, the target, or something that the target calls.
  event("tamper", { what: text }),
  // Lines of the target that ran. There may be several such events.
  event("lines", { lines: z.array(z.number()) }),
  // The last event of a run that was not cut short. `dropped` says that the tracer left out events past its limits.
  event("done", { dropped: z.boolean().optional() }),
] as const;

export const traceEventSchema = z.discriminatedUnion("type", [
  ...callEvents,
  ...applicationEvents,
  ...sinkEvents,
  ...statusEvents,
]);

/** How the traced process ended. */
const endingSchema = z.object({
  by: z.enum(["exit", "signal", "time", "memory", "processes", "disk", "unstarted"]),
  code: z.number().nullable(),
  signal: text.nullable(),
  /** A call of the target had begun and not ended. */
  inTarget: z.boolean(),
});

/** One run of one probe, in the same form for every language. */
export const traceSchema = z.object({
  language: languageSchema,
  /** A word that marks the probe's input: twelve or more lower-case letters and digits, a letter first. New each run. */
  canary: text,
  root: text,
  events: z.array(traceEventSchema),
  /** Events past the limit were dropped. */
  truncated: z.boolean(),
  ending: endingSchema,
  /** The last part of what the process printed, as is `stderr`. */
  stdout: text,
  stderr: text,
  /** The request or command that the probe sent, with its placeholders filled in. Only this is an outsider's input. */
  sent: value.optional(),
  /** The files, by real path, and variables that the probe set up. Empty for a script, whose set-up is in the events. */
  planted: z.object({ files: z.record(text, text), env: z.record(text, text) }),
  seconds: z.number(),
});

export type Trace = z.output<typeof traceSchema>;
export type Ending = z.output<typeof endingSchema>;
export type TraceEvent = z.output<typeof traceEventSchema>;
export type EventOf<T extends TraceEvent["type"]> = Extract<TraceEvent, { type: T }>;
