import { isDisabled } from "../checks.ts";
import type { Trace } from "../trace.ts";
import type { Violation } from "../violation.ts";
import { code } from "./code.ts";
import { command } from "./command.ts";
import { deserialisation } from "./deserialisation.ts";
import { type Context, type Detector, targetEvents } from "./detector.ts";
import { endedNormally, exhaustion } from "./exhaustion.ts";
import { POLICY_DETECTORS } from "./policy/index.ts";
import { pollution } from "./pollution.ts";
import { sql } from "./sql.ts";
import { template } from "./template.ts";
import { traversal } from "./traversal.ts";
import { xpath } from "./xpath.ts";
import { xss } from "./xss.ts";

export { findCrash } from "./crash.ts";

/**
 * The first to fire is reported, so causes come before effects: deserialising may run code, and code may run a command.
 */
export const DETECTORS: Detector[] = [
  deserialisation,
  template,
  code,
  command,
  sql,
  xpath,
  traversal,
  xss,
  pollution,
  exhaustion,
  ...POLICY_DETECTORS,
];

export function findViolation(trace: Trace, context: Context): Violation | undefined {
  for (const detector of listEnabled(context)) {
    const found = detector.detect(trace, context);
    if (found) return { detector: detector.name, cwe: detector.cwe, ...found };
  }
  return undefined;
}

/** What every detector finds, at every sink. */
export function listViolations(trace: Trace, context: Context): Violation[] {
  return listEnabled(context).flatMap((detector) => {
    const found = detector.detectAll?.(trace, context) ?? [detector.detect(trace, context) ?? []].flat();
    return found.map((each) => ({ detector: detector.name, cwe: detector.cwe, ...each }));
  });
}

/** Why a trace is benign and needs no judge. Undefined if it is incomplete, shows a violation or leaves a doubt. */
export function explainBenign(trace: Trace, context: Context): string | undefined {
  if (trace.truncated || trace.ending.inTarget || !endedNormally(trace)) return undefined;
  if (listEnabled(context).some((each) => each.unsettled?.(trace, context) || each.detect(trace, context)))
    return undefined;
  const error = targetEvents(trace, "exception").at(-1);
  if (error) return `The target raised ${error.name}, and the input was live in no sink.`;
  return "The target returned, and the input was live in no sink.";
}

function listEnabled({ requirements }: Context): Detector[] {
  return DETECTORS.filter(({ name }) => !isDisabled(name, requirements.disable));
}
