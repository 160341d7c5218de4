import { InputError } from "../input/error.ts";
import type { Backend } from "./backend.ts";
import { BACKENDS } from "./backends/index.ts";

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

/**
 * Turns `--sandbox` into a mode.
 * If no backend works, `auto` gives "none" and says why; a named backend is an error.
 */
export async function chooseSandbox(choice: SandboxChoice): Promise<{ mode: SandboxMode; why?: string }> {
  if (choice === "none") return { mode: "none" };
  const reasons: string[] = [];
  for (const name of choice === "auto" ? BACKEND_NAMES : [choice]) {
    const reason = await BACKENDS[name].whyUnavailable();
    if (reason === undefined) return { mode: name };
    reasons.push(reason);
  }
  const why = reasons.join(" ");
  if (choice !== "auto") throw new InputError(`--sandbox ${choice}: ${why}`);
  return { mode: "none", why };
}
