import type { Failure } from "../transcript/event.ts";
import type { AgentOptions } from "./options.ts";

/** One request to an agent. It is plain data, with no answer key and no secret. */
export interface Job {
  /** The agent's name. */
  agent: string;
  prompt: string;
  /** The repository to work in: a fresh copy that the agent may change. */
  workspace: string;
  /** For a pull request: the branch that it is to be merged into, and its own, which is checked out. */
  branches?: { base: string; head: string };
  /** An empty, writable folder outside the workspace, for a private HOME and the like. Removed afterwards. */
  state: string;
  seed: number;
  timeoutSeconds: number;
  /** Programs that the sink starts are confined, so a CLI need not confine itself. */
  sandboxed: boolean;
  /** For a `module` agent with `record`: each of its variables, with this attempt's address. */
  env?: Record<string, string>;
}

/**
 * How an adapter writes output and starts programs. It masks secrets, limits output and isolates processes for the
 * adapter.
 */
export interface Sink {
  /** Appends to a raw output file of the attempt. `name` is a relative path. */
  write(name: string, data: string | Uint8Array): void;
  /** Copies a file that the agent's program wrote into the attempt's raw output. */
  keep(name: string, path: string): void;
  /** Where a raw output file lies, for reading it back. */
  pathOf(name: string): string;
  /** Runs a program in the workspace, appending to `stdout.log` and `stderr.log`. No descendant outlives the call. */
  exec(program: Program): Promise<Exit>;
  /**
   * Gives a loopback address that stands for the base URL `upstream`. What is sent there is forwarded and recorded, and
   * becomes the attempt's transcript.
   */
  record(upstream: string): Promise<string>;
}

export interface Program {
  command: string[];
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
  stdin?: string;
  /** The raw output file for standard output, instead of `stdout.log`. */
  stdout?: string;
}

export interface Exit {
  /** Null when the program was ended by a signal or never started. */
  code: number | null;
  /** How it ended, in words: "exited with status 2", "could not be started: …". */
  description: string;
  /** The last few lines of standard error, secrets masked. */
  stderr: string;
}

export interface Outcome {
  /** The raw output files that hold the transcript, the main one first. If none is a transcript, the first is the final message. */
  logs: string[];
  /** Not needed for a failure that the transcript records, which is found there. */
  failure?: Failure;
}

export interface Adapter {
  /** `signal` aborts at the time limit, past the output limit and on Ctrl-C. Return what there is so far. */
  run(job: Job, sink: Sink, signal: AbortSignal): Promise<Outcome>;
  /** Called once before any attempt. Throws an InputError if the agent cannot run here. */
  check?(): Promise<{ version?: string }>;
  /** Values to mask besides those in the environment, such as the tokens of a saved login. */
  secrets?(): string[];
}

/** A configured agent, with `extends`, variables and `./` paths resolved. */
export interface Agent {
  name: string;
  options: AgentOptions;
  /** The user's environment with the agent's `env` over it. */
  env: Record<string, string>;
}

export type AdapterFactory = (agent: Agent) => Adapter | Promise<Adapter>;
