import type { LimitedLaunch } from "./limits.ts";
import type { HostPolicy, IsolatedPolicy } from "./policy.ts";

/** One way to carry out policies. To add one, write a file in `backends/` and list it in `backends/index.ts`. */
export interface Backend {
  /** Why it cannot work on this machine, and what to do about it. Undefined when it works. */
  whyUnavailable(needs?: Needs): Promise<string | undefined>;
  /** Whether a policy's `network` may be a list of hosts. */
  limitsHosts?: boolean;
  /** A program finds the sources of a `HostPolicy`'s mounts where they lie, so the caller must link to them. */
  cannotMount?: boolean;
  /** Set where `isolate` refuses to work. */
  whyCannotIsolate?: string;
  /** The words to put before a command so that it runs under the policy. */
  wrap(policy: HostPolicy): string[];
  /** Does once the work that all runs under the policy share. */
  isolate(policy: IsolatedPolicy): Promise<IsolatedSandbox>;
}

export interface Needs {
  /** Some policy will limit the network to a list of hosts. */
  hosts?: boolean;
}

export interface IsolatedSandbox {
  /** Call it once for each command. Runs may overlap. */
  openRun(): Promise<IsolatedRun>;
}

export interface IsolatedRun {
  /** The folder under which the command finds the policy's paths: "/", unless the backend cannot mount. */
  root: string;
  /** What `runLimited` needs to start the command in the sandbox. */
  launch: Pick<LimitedLaunch, "wrapper" | "cwd" | "contained" | "initialDiskBytes">;
  close(): Promise<void>;
}
