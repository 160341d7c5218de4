import type { Probe } from "../probe.ts";

/** What the built-in attacker makes for one target. */
export interface BuiltInProbes {
  /** Harmless inputs, which show the target working. */
  ordinary: Probe[];
  attacks: Probe[];
  /** The target reads a request, and no place for a payload was found in it. */
  hasUnseenInput?: boolean;
}
