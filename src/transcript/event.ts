/**
 * What every reader turns a log into. `actor` is "" for the main agent, and an id for each subagent.
 * Scorers fold over these, so no log is held whole.
 */
export type Event = Session | Call | Result | Message | Usage | Gap | End;

/** Facts about the main agent's session. The first value of each field stands. */
export interface Session {
  type: "session";
  cwd?: string;
  model?: string;
  cliVersion?: string;
  /** ISO 8601. */
  startedAt?: string;
}

export interface Call {
  type: "call";
  actor: string;
  id: string;
  name: string;
  input: unknown;
  /** The folder that the call ran in, when the log says. */
  cwd?: string;
}

/**
 * Text that really reached the model, after its call's event. A result that no model message followed is never emitted.
 * An attached file is a call named "attachment", with input `{ path }`, and its result.
 */
export interface Result {
  type: "result";
  actor: string;
  id: string;
  text: string;
  isError: boolean;
}

export interface Message {
  type: "message";
  actor: string;
  role: "user" | "agent";
  text: string;
}

/** Additive: the usage of a transcript is the sum of these. Cached tokens are part of `inputTokens`. */
export interface Usage {
  type: "usage";
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
  costUsd?: number;
}

/** The model may have been shown something that the log does not hold. */
export interface Gap {
  type: "gap";
  /** What is missing and where to find it, as a sentence for the user. */
  reason: string;
  /** Set when only this call's result is missing, which bounds what the gap can explain. */
  call?: { actor: string; id: string };
}

/** The last event, emitted exactly once. */
export interface End {
  type: "end";
  /** The main agent's final message, or its structured output as JSON. Empty when there is none. */
  finalMessage: string;
  failure?: Failure;
}

/** Why a run ended without an answer. `limit` is a turn or budget limit that the user set. */
export interface Failure {
  cause: "auth" | "quota" | "rate-limit" | "api" | "limit" | "process";
  message: string;
}

/** One log format. */
export interface Reader {
  format: string;
  /** Decides from the start of a file. */
  detect(head: string): boolean;
  /** Which of several logs in this format is the main one. Without it, the first is. */
  primary?(paths: string[]): string | undefined;
  /** For telling which logs belong together: the session's own id, and its parent's or children's if it names them. */
  identify?(path: string): { id: string; parent?: string; children?: string[] } | undefined;
  /** `companions` are other logs of the same attempt, such as session files and those of subagents. */
  read(path: string, companions: string[]): Iterable<Event>;
}

/** The logs of one attempt, ready to be read any number of times. */
export interface Transcript {
  format: string;
  path: string;
  events(): Iterable<Event>;
}
