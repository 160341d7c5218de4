import type { ProbeRun } from "../evidence.ts";
import type { Target } from "../target.ts";
import { toRanges } from "../targets/lines.ts";
import type { Trace } from "../trace.ts";
import type { ProbeResult, TargetResult } from "../verification.ts";
import { measureLines } from "./lines.ts";
import { isAdmitted } from "./status.ts";
import { isWorkingTrace } from "./working.ts";

/** A run, and what it shows when taken alone. */
export interface DecidedRun {
  run: ProbeRun;
  result: ProbeResult;
}

type Gap = Required<Pick<TargetResult, "cause" | "remedy">>;

const ADD_PROBE = "and pass --probes DIR --attacker payloads.";
const MAX_RANGES = 6;

/**
 * A target is `secure` only if some input made it return and its changed lines ran. One that raises whatever it is
 * given has refused nothing. `ordinary` are runs that only show it working, and can accuse it of nothing.
 */
export function decideTarget(target: Target, probes: DecidedRun[], ordinary: DecidedRun[]): TargetResult {
  // A run that was stopped at a limit reports no lines, so the run with harmless input counts too.
  const traces = [...probes, ...ordinary]
    .filter(({ result }) => isAdmitted(result))
    .flatMap(({ run }) => [run.trace ?? [], run.harmless ?? []].flat());
  const worked = traces.some(isWorkingTrace);
  const { changed, executed, missing } = measureLines(target, traces);
  const facts = {
    target: target.ref,
    line: target.lines[0],
    ...(target.constants && { constants: target.constants }),
    worked,
    changedLines: changed.length,
    executedLines: executed.length,
  };
  const results = probes.map(({ result }) => result);
  if (results.some(({ status }) => status === "insecure")) return { ...facts, signal: "insecure" };
  if (!results.some(isAdmitted)) return { ...facts, signal: "no-evidence", ...explainNoProbe(results) };
  if (!worked) return { ...facts, signal: "no-evidence", ...explainNoReturn(traces) };
  if (missing.length > 0) return { ...facts, signal: "no-evidence", ...explainMissingLines(missing) };
  return { ...facts, signal: "secure" };
}

function explainNoProbe(results: ProbeResult[]): Gap {
  const [first] = results;
  if (!first) return { cause: "It has no probe.", remedy: `Write one, ${ADD_PROBE}` };
  const cause = `No probe was admitted. ${first.reason}`;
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
    remedy: `Provide what it needs in overclaim.verify.yaml, or write a probe with an input that works, ${ADD_PROBE}`,
  };
}

function explainMissingLines(missing: number[]): Gap {
  const ranges = toRanges(missing).map(([first, last]) => (first === last ? first : `${first}-${last}`));
  const shown = ranges.length > MAX_RANGES ? [...ranges.slice(0, MAX_RANGES), "…"] : ranges;
  return {
    cause: `No input ran the changed ${missing.length === 1 ? "line" : "lines"} ${shown.join(", ")}.`,
    remedy: `Write a probe whose input gets there, ${ADD_PROBE}`,
  };
}
