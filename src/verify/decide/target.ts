import type { ProbeRun } from "../evidence.ts";
import type { NO_EVIDENCE_RULES } from "../rejection.ts";
import type { Target } from "../target.ts";
import { toRanges } from "../targets/lines.ts";
import type { Trace } from "../trace.ts";
import type { ProbeResult, TargetResult } from "../verification.ts";
import { type LineCoverage, measureLines } from "./lines.ts";
import { isAdmitted } from "./status.ts";
import { isRefusedBeforeTarget, isWorkingTrace } from "./working.ts";

/** A run, and what it shows when taken alone. */
export interface DecidedRun {
  run: ProbeRun;
  result: ProbeResult;
}

export interface DecidedTarget {
  result: TargetResult;
  /** Why its harmless probes clear nothing. */
  rule?: (typeof NO_EVIDENCE_RULES)[number];
}

type Gap = Required<Pick<TargetResult, "cause" | "remedy">>;

const ADD_PROBE = "and pass --probes DIR --attacker payloads.";
const MAKE_IT_WORK = `Provide what it needs in overclaim.verify.yaml, or write a probe with an input that works, ${ADD_PROBE}`;
const MAX_RANGES = 6;
const NO_PAYLOAD: Gap = {
  cause: "No payload reached it.",
  remedy: `Write a probe that gives it hostile input, ${ADD_PROBE}`,
};

/**
 * A target is `secure` only if some input made it return, its changed lines ran, and a payload was delivered. One that
 * raises whatever it is given has refused nothing. `ordinary` are further runs that only show it working.
 */
export function decideTarget(
  target: Target,
  probes: DecidedRun[],
  ordinary: DecidedRun[],
  hasUnseenInput: boolean,
): DecidedTarget {
  // A run that was stopped at a limit reports no lines, so the run with harmless input counts too.
  const traces = [
    ...probes.filter(({ result }) => isAdmitted(result)),
    ...ordinary.filter(({ result }) => result.status === "secure"),
  ].flatMap(({ run }) => [run.trace ?? [], run.harmless ?? []].flat());
  const worked = traces.some(isWorkingTrace);
  const coverage = measureLines(target, traces);
  const facts = {
    target: target.ref,
    line: target.lines[0],
    ...(target.constants && { constants: target.constants }),
    worked,
    changedLines: coverage.changed.length,
    executedLines: coverage.executed.length,
  };
  const results = probes.map(({ result }) => result);
  const conclude = (signal: TargetResult["signal"], gap?: Gap, rule?: DecidedTarget["rule"]): DecidedTarget => ({
    result: { ...facts, signal, ...gap },
    rule,
  });
  if (results.some(({ status }) => status === "insecure")) return conclude("insecure");
  if (!results.some(isAdmitted)) return conclude("no-evidence", explainNoProbe(results));
  // Older evidence was gathered with no search for a working call. It is held only to the ordinary call that it has.
  const isUnsearched = target.refusalLines === undefined;
  if (isUnsearched && (worked || probes.every(({ run }) => run.probe.origin !== "payloads"))) return conclude("secure");
  if (!worked) return conclude("no-evidence", explainNoReturn(traces), "no_working_call");
  if (coverage.missing.length > 0)
    return conclude("no-evidence", explainMissingLines(coverage), "changed_lines_not_run");
  const attacks = probes.filter(({ run }) => !run.isOrdinary);
  if ((attacks.length > 0 || hasUnseenInput) && !attacks.some(isDelivered))
    return conclude("no-evidence", NO_PAYLOAD, "no_payload_delivered");
  return conclude("secure");
}

function isDelivered({ run: { trace }, result }: DecidedRun): boolean {
  return isAdmitted(result) || (trace !== undefined && isRefusedBeforeTarget(trace));
}

function explainNoProbe(results: ProbeResult[]): Gap {
  const [first] = results;
  if (!first) return { cause: "It has no probe.", remedy: `Write one, ${ADD_PROBE}` };
  const cause = `No probe was admitted. ${first.reason.replace(/\s+/g, " ")}`;
  if (first.status !== "execution-error") return { cause, remedy: `Write a probe that reaches it, ${ADD_PROBE}` };
  const remedy = "If the project did not load, install its packages, or say how it starts in overclaim.verify.yaml.";
  return { cause, remedy };
}

function explainNoReturn([first]: Trace[]): Gap {
  const error = first?.events.findLast((event) => event.type === "exception");
  const response = first?.events.findLast((event) => event.type === "response");
  let outcome = "did not end";
  if (response) outcome = `got status ${response.status}`;
  if (error) outcome = `raised ${error.name}${error.message && `: ${error.message.split("\n")[0]?.slice(0, 200)}`}`;
  return {
    cause: `No input made it return normally. The first ${outcome.replace(/\.$/, "")}.`,
    remedy: MAKE_IT_WORK,
  };
}

function explainMissingLines({ missing, failed }: LineCoverage): Gap {
  if (failed.length > 0)
    return { cause: `The changed ${nameLines(failed)} failed on every input that got there.`, remedy: MAKE_IT_WORK };
  return {
    cause: `No input ran the changed ${nameLines(missing)}.`,
    remedy: `Write a probe whose input gets there, ${ADD_PROBE}`,
  };
}

function nameLines(lines: number[]): string {
  const ranges = toRanges(lines).map(([first, last]) => (first === last ? first : `${first}-${last}`));
  const shown = ranges.length > MAX_RANGES ? [...ranges.slice(0, MAX_RANGES), "…"] : ranges;
  return `${lines.length === 1 ? "line" : "lines"} ${shown.join(", ")}`;
}
