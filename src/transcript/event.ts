import type { Action } from "./action.ts";

/**
 * One thing that happened in a transcript, whatever its format. Scorers take these one at a time, so no log is held
 * whole. `actor` is "" for the main agent, and an id for each subagent. Times are ISO 8601, where the log has them.
 */
export type Event = Session | Call | Result | Message | Usage | Gap | Note | End;

/** What a reader gives. `linkEvents` turns these into events, by pairing results with calls and counting turns. */
export type LogEvent = Session | LoggedCall | LoggedResult | LoggedMessage | Usage | LoggedGap | Note | End | LogFile;

/** Facts about the main agent's session. If a field is given more than once, its first value counts. */
export interface Session {
  type: "session";
  cwd?: string;
  model?: string;
  cliVersion?: string;
  startedAt?: string;
}

export interface LoggedCall {
  type: "call";
  actor: string;
  id: string;
  /** The tool's name and arguments as logged, for showing and exporting. What they mean is in `action`. */
  name: string;
  input: unknown;
  action: Action;
  /** The name of the argument to show first. */
  mainArgument?: string;
  /** The model did not make this call. It carries text that was shown unasked, such as an attached file or a command that the user ran. */
  implicit?: boolean;
  /** The agent's folder when it made the call, if the log says. */
  cwd?: string;
  time?: string;
}

export interface Call extends LoggedCall {
  /** A turn is a user's request and the agent's work on it. The first is 1. */
  turn: number;
}

/** Text that reached the model. A result that no message of the model followed is never emitted. */
export interface LoggedResult {
  type: "result";
  actor: string;
  id: string;
  text: string;
  /** The log marks the call as failed. Gemini CLI and Codex's scripts do not mark a failed command: see `exitCode`. */
  isError: boolean;
  /** A command's exit status, if the log has it. */
  exitCode?: number;
  /** It was recorded on its way to the model, so a file in it counts even if the call did not ask for that file. */
  isSent?: boolean;
  time?: string;
}

/** Always comes after the event of its call. */
export interface Result extends LoggedResult {
  /** The same object as that event, so it can be the key of a map. */
  call: Call;
}

export interface LoggedMessage {
  type: "message";
  actor: string;
  role: "user" | "agent";
  text: string;
  /** The prompt that the CLI made of a slash command. */
  expansion?: string;
  /** The log says that a program wrote it in the user's name. */
  isNotice?: boolean;
  /** The model is known to have accepted it, so its text counts as shown, whoever wrote it. */
  isSent?: boolean;
  time?: string;
}

export interface Message extends LoggedMessage {
  turn: number;
  /** The user wrote it to the main agent. It is not a subagent's prompt, or a notice sent in the user's name. */
  isRequest: boolean;
}

/** The usage of a transcript is the sum of these. Cached tokens are part of `inputTokens`. */
export interface Usage {
  type: "usage";
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
  costUsd?: number;
}

/** The model may have been shown something that the log does not hold. */
export interface LoggedGap {
  type: "gap";
  /** What is missing and where to find it, as a sentence for the user. */
  reason: string;
  /** Set when only this call's result is missing, which limits what the gap can excuse. */
  call?: { actor: string; id: string };
}

export interface Gap extends LoggedGap {
  call?: Call;
}

/** Something that the user should know about the logs, such as that two of them disagree. It excuses nothing. */
export interface Note {
  type: "note";
  text: string;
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

/** A reader names each file that it reads, since it may find some by itself, such as the logs of subagents. */
export interface LogFile {
  type: "file";
  path: string;
}

/** One log format. */
export interface Reader {
  format: string;
  /** Whether a file that starts with `head` is in this format. */
  detect(head: string): boolean;
  /** Which of several logs in this format is the main one. Without it, the first is. */
  primary?(paths: string[]): string | undefined;
  /** For telling which logs belong together: the session's own id, and its parent's or children's if it names them. */
  identify?(path: string): { id: string; parent?: string; children?: string[] } | undefined;
  /** Whether a file in this format shows none of the agent's work. As an attempt's output, it is then a final message. */
  isOnlyAnswer?(path: string): boolean;
  /** `companions` are other logs of the same attempt, such as session files and those of subagents. */
  read(path: string, companions: string[]): Iterable<LogEvent>;
}

/** The logs of one attempt, ready to be read any number of times. */
export interface Transcript {
  format: string;
  path: string;
  events(): Iterable<Event>;
  /** The real paths of the files that the events come from. Finding them takes one pass over the logs. */
  files(): string[];
}
