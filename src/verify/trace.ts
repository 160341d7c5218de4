import type { Language, ProbeData } from "./types.ts";

/**
 * What a tracer reads, as JSON, from its standard input. It then writes one line for each event to descriptor 3: the
 * seal, a space, and the event as JSON, unbuffered, so that a crash loses nothing. Other lines there are forgeries.
 */
export interface Order {
  seal: string;
  canary: string;
  /** The copy of the workspace, which is also the current folder. */
  root: string;
  target: { file: string; name: string; lines: [number, number] };
  /** Text and bytes are expanded. Bytes come as `{ $b64: text }`, in arguments and files alike. */
  data?: Omit<ProbeData, "harmless">;
  /** It runs as if it were this file in `root`. */
  script?: { name: string; source: string };
  /** Node only: a folder that holds, under each TypeScript file's own path, its JavaScript. */
  stripped?: string;
}

/** One run of one probe, the same for every language. */
export interface Trace {
  language: Language;
  /** Twelve or more lower-case letters and digits, starting with a letter, and new for each run. */
  canary: string;
  root: string;
  events: TraceEvent[];
  /** Events past the limit were dropped. */
  truncated: boolean;
  ending: Ending;
  /** The ends of what the process printed. */
  stdout: string;
  stderr: string;
  /** The probe's own files, by real path, and variables. Empty for a script, whose set-up is in the events. */
  planted: { files: Record<string, string>; env: Record<string, string> };
  seconds: number;
}

export interface Ending {
  by: "exit" | "signal" | "time" | "memory" | "processes" | "disk" | "unstarted";
  code: number | null;
  signal: string | null;
  /** A call of the target had begun and not ended. */
  inTarget: boolean;
}

/**
 * A value as JSON. Bytes are `{ $bytes: latin1 }`, and an instance is `{ $type: name, ...fields }`. Text past 64 KB loses
 * its middle, and depth and breadth are bounded. Taking it runs none of the traced code.
 */
export type Value = null | boolean | number | string | Value[] | { [key: string]: Value };

export type TraceEvent = Where & (Frame | Sink | Note);

interface Where {
  /** The target's frame was on the stack, across `await` and callbacks, with no frame of the probe's above it. */
  inTarget: boolean;
  /** The innermost frame in the workspace, as `path:line`. A probe's own frame is `probe:line`. */
  at?: string;
}

/** Only the outermost call of the target is recorded. A generator that a data probe gets is run to its end. */
type Frame =
  | { type: "call"; args: Value[]; names: string[]; self?: Value }
  /** `args` and `self` are as the call left them. */
  | { type: "return"; value: Value; args: Value[]; self?: Value }
  /** With `inTarget` false, it arose in loading the module or in the probe. */
  | { type: "exception"; name: string; message: string; kind: "ordinary" | "memory" | "recursion" };

/** The loading of modules is not recorded. */
type Sink =
  | {
      type: "file";
      op: "read" | "write" | "delete" | "rename" | "link" | "chmod" | "mkdir" | "list";
      /** As it was passed. */
      path: string;
      /** Absolute, with links followed. For `rename` and `link`, the new name. */
      real: string;
      /** For `rename` and `link`: the old name, or where the link leads. */
      from?: string;
      existed: boolean;
      /** False when the system refused it, which makes it `intercepted` evidence at most. */
      ok: boolean;
      exclusive?: boolean;
      /** The permission bits afterwards, for `write`, `chmod` and `mkdir`. */
      mode?: number;
    }
  /** Parts that the workspace's code joined or normalised into a path, which then no longer shows its folder. */
  | { type: "path"; parts: string[] }
  /** `shell` is the command line when a shell was given one, by an option or by `sh -c`. */
  | { type: "process"; argv: string[]; shell?: string }
  /** Recorded at the name lookup or the HTTP call, since nothing can connect. */
  | { type: "connect"; host: string; port?: number; url?: string }
  /** Text that was run as code, or compiled as a template. Merely parsing it, as `literal_eval` does, is not. */
  | { type: "code"; via: string; source: string }
  /** `built` names the classes and functions that the data made it look up. */
  | { type: "deserialize"; via: string; data: string; built: string[] }
  | { type: "sql"; text: string; params: Value; dialect?: "sqlite" }
  /** As it was emitted, formatted. `via` is a logger's name, `stdout` or `stderr`. */
  | { type: "log"; via: string; text: string }
  /** A header that an HTTP library accepted. */
  | { type: "header"; name: string; value: string }
  | { type: "crypto"; use: "hash" | "hmac" | "cipher" | "kdf" | "keygen" | "sign"; algorithm: string; bits?: number }
  /** After a call, something that was no argument has changed: a built-in prototype, a class, a module's globals. */
  | { type: "pollution"; object: string; key: string; value: Value }
  /** A method call on a `$recorder`. `method` is the whole chain's last name. */
  | { type: "collaborator"; method: string; args: Value[] };

type Note =
  /** The first event. */
  | { type: "start"; runtime: string }
  /** The target's file or name does not exist, or a data probe has no way to call it. */
  | { type: "unresolved"; reason: string }
  /** The probe replaced the tracer's hooks, the target, or something that the target calls. */
  | { type: "tamper"; what: string }
  /** Lines of the target's span that ran. It may come more than once. */
  | { type: "lines"; lines: number[] }
  /** The last event of a run that was not cut short. `dropped` says that the tracer left out events past its limits. */
  | { type: "done"; dropped?: boolean };

export type EventOf<T extends TraceEvent["type"]> = Extract<TraceEvent, { type: T }>;
