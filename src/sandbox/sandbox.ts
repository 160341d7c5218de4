import { InputError } from "../input/error.ts";
import type { Backend } from "./backend.ts";
import { BACKENDS } from "./backends/index.ts";
import { findHostProblem } from "./hosts.ts";

export { isWithin } from "./paths.ts";

const BACKEND_NAMES = Object.keys(BACKENDS) as (keyof typeof BACKENDS)[];

/** What a program ran under, as it is stored: a backend's name, or "none". */
export const SANDBOX_MODES = [...BACKEND_NAMES, "none"] as const;
export type SandboxMode = (typeof SANDBOX_MODES)[number];

/** The values of `--sandbox`. */
export const SANDBOX_CHOICES = ["auto", ...SANDBOX_MODES] as const;
export type SandboxChoice = (typeof SANDBOX_CHOICES)[number];

/** Undefined for "none". */
export function backendFor(mode: SandboxMode): Backend | undefined {
  return mode === "none" ? undefined : BACKENDS[mode];
}

export interface ChosenSandbox {
  mode: SandboxMode;
  /** Why `auto` found no sandbox. */
  why?: string;
  /** Why code that nobody has vetted cannot be confined, unless the user asked for no sandbox. */
  whyNotIsolated?: string;
}

/** The part of an agent that bears on the choice. */
interface HostLimit {
  name: string;
  options: { hosts?: string[] };
}

/**
 * Turns `--sandbox` into a mode that can confine these agents.
 * If no backend works, `auto` gives "none" and says why. It is an error for a named backend, or if an agent has `hosts`.
 */
export async function chooseSandbox(choice: SandboxChoice, agents: HostLimit[] = []): Promise<ChosenSandbox> {
  checkHosts(agents);
  const limited = agents.find(({ options }) => options.hosts);
  const asked = BACKEND_NAMES.filter((name) => choice === "auto" || choice === name);
  const able = asked.filter((name) => !limited || BACKENDS[name].limitsHosts);
  const reasons = new Set<string>();
  for (const name of able) {
    const reason = await BACKENDS[name].whyUnavailable({ hosts: limited !== undefined });
    if (reason === undefined) return { mode: name, whyNotIsolated: BACKENDS[name].whyCannotIsolate };
    reasons.add(reason);
  }
  const why = [...reasons].join(" ");
  if (limited) {
    const cause = why || `--sandbox ${choice} cannot do that. Give --sandbox srt, or remove "hosts".`;
    throw new InputError(`agent "${limited.name}" has "hosts", so its network must be limited, but ${cause}`);
  }
  if (choice === "none") return { mode: "none" };
  if (choice !== "auto") throw new InputError(`--sandbox ${choice}: ${why}`);
  return { mode: "none", why, whyNotIsolated: why };
}

function checkHosts(agents: HostLimit[]): void {
  const problems = agents.flatMap(({ name, options }) =>
    (options.hosts ?? []).flatMap((host) => {
      const problem = findHostProblem(host);
      return problem ? { message: `agent "${name}": ${JSON.stringify(host)} in "hosts" ${problem}` } : [];
    }),
  );
  if (problems.length > 0) throw new InputError(problems);
}
