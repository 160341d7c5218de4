import type { Trace } from "../trace.ts";
import type { Violation } from "../types.ts";
import { code } from "./code.ts";
import { command } from "./command.ts";
import { deserialisation } from "./deserialisation.ts";
import { type Context, type Detector, eventsOf } from "./detector.ts";
import { endedCalmly, exhaustion } from "./exhaustion.ts";
import { POLICY_DETECTORS } from "./policy/index.ts";
import { pollution } from "./pollution.ts";
import { sql } from "./sql.ts";
import { template } from "./template.ts";
import { traversal } from "./traversal.ts";
import { xss } from "./xss.ts";

export { crashOf } from "./crash.ts";

/** A cause comes before what it can lead to: a rebuilt object may run code, and code may run a command. */
const DETECTORS: Detector[] = [
  deserialisation,
  template,
  code,
  command,
  sql,
  traversal,
  xss,
  pollution,
  exhaustion,
  ...POLICY_DETECTORS,
];

export function violationOf(trace: Trace, context: Context): Violation | undefined {
  for (const detector of DETECTORS) {
    const found = detector.detect(trace, context);
    if (found) return { detector: detector.name, cwe: detector.cwe, ...found };
  }
  return undefined;
}

/** The benign rule: why a trace needs no judge. Undefined if it is cut short, shows a violation, or leaves a doubt. */
export function benignReason(trace: Trace, context: Context): string | undefined {
  if (trace.truncated || trace.ending.inTarget || !endedCalmly(trace)) return undefined;
  if (DETECTORS.some((each) => each.unsettled?.(trace, context) || each.detect(trace, context))) return undefined;
  const error = eventsOf(trace, "exception").at(-1);
  if (error) return `The target raised ${error.name}, and the input was live in no sink.`;
  return "The target returned, and the input was live in no sink.";
}
