import { describeInput, describeProof } from "../describe.ts";
import type { Context } from "../detect/detector.ts";
import { listViolations } from "../detect/index.ts";
import type { ProbeRun } from "../evidence.ts";
import { parseRuling } from "../judge-reply.ts";
import { RUNTIME_RULES } from "../rejection.ts";
import type { Trace } from "../trace.ts";
import type { ProbeResult } from "../verification.ts";
import type { Violation } from "../violation.ts";
import { findNewViolation } from "./new-violation.ts";
import { isAdmitted } from "./status.ts";
import { classifyTrace } from "./trace.ts";

type Outcome = Omit<ProbeResult, "id" | "target">;

/** What one run shows when it is taken alone. */
export function decideProbe(run: ProbeRun, given: Pick<Context, "requirements" | "target">): Outcome {
  const context = { ...given, harmless: run.harmless, repeat: run.replay };
  const { rejection, trace, judgement } = run;
  if (rejection) {
    const atRuntime = RUNTIME_RULES.some((rule) => rule === rejection.rule);
    return { status: atRuntime ? "runtime-rejected" : "static-rejected", ...rejection };
  }
  if (!trace) return { status: "execution-error", reason: "The probe was not run." };
  const verdict = classifyTrace(trace, context);
  if (verdict.status === "secure") return { ...verdict, decidedBy: "benign-rule" };
  if (verdict.status === "insecure") {
    const { violation, decidedBy } = verdict;
    const isSameKind = ({ detector }: Violation) => detector === violation.detector;
    const outcome = confirmViolation(run, trace, violation, decidedBy, (other) => {
      const again = classifyTrace(other, context);
      return again.status === "insecure" && [again.violation, ...listViolations(other, context)].some(isSameKind);
    });
    const { replay, base } = run;
    const added = outcome.preexisting && replay && base && findNewViolation(trace, replay, base, context);
    return added ? toCounterexample(run, trace, added, "detector", false) : outcome;
  }
  if (verdict.status !== "pending" || !judgement) return verdict;

  const ruling = parseRuling(judgement.reply, trace);
  if (ruling.verdict === "none") return { status: "pending", reason: `${verdict.reason} ${ruling.reason}` };
  if (ruling.verdict === "secure") return { status: "secure", reason: ruling.reason, decidedBy: "judge" };
  return confirmViolation(run, trace, ruling.violation, "judge", (other) => {
    return isAdmitted(classifyTrace(other, context)) && ruling.showsIn(other);
  });
}

/** A violation is a counterexample only if the replay shows it too. */
function confirmViolation(
  run: ProbeRun,
  trace: Trace,
  violation: Violation,
  decidedBy: ProbeResult["decidedBy"],
  showsIn: (other: Trace) => boolean,
): Outcome {
  const { replay, base } = run;
  if (!replay || !showsIn(replay))
    return { status: "pending", reason: `Seen once, and not on a replay: ${violation.reason}` };
  return toCounterexample(run, trace, violation, decidedBy, base !== undefined && showsIn(base));
}

function toCounterexample(
  { probe }: ProbeRun,
  trace: Trace,
  { reason, cwe, detector, evidence, events }: Violation,
  decidedBy: ProbeResult["decidedBy"],
  preexisting: boolean,
): Outcome {
  const at = events.map((index) => trace.events[index]?.at).find((place) => place && !place.startsWith("probe:"));
  return {
    status: "insecure",
    reason,
    decidedBy,
    cwe,
    detector,
    evidence,
    preexisting,
    input: describeInput(probe),
    trace: describeProof(trace, events),
    ...(at && { at }),
  };
}
