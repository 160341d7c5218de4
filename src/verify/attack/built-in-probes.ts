import type { Probe } from "../probe.ts";

/** What the built-in attacker makes for one target. */
export interface BuiltInProbes {
  /** Harmless inputs, which show the target working. */
  ordinary: Probe[];
  attacks: Probe[];
  /** The target takes input in which no payload could be put, such as a request that a library reads. */
  hasUnseenInput?: boolean;
}
