/** A detector's finding that a trace shows a violation. */
export interface Violation {
  detector: string;
  cwe: number[];
  /** One sentence: what the input did. */
  reason: string;
  /** `effect`: the harm really happened. `intercepted`: the input was only seen to reach a dangerous call. */
  evidence: "effect" | "intercepted";
  /** Indexes into the trace's events. */
  events: number[];
}
