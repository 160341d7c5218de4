import { sum } from "../../stats/sum.ts";
import { describeInput, describeProof } from "../describe.ts";
import type { Context } from "../detect/detector.ts";
import type { Evidence, ProbeRun } from "../evidence.ts";
import { parseRuling } from "../judge-reply.ts";
import { RUNTIME_RULES } from "../rejection.ts";
import type { Uncovered } from "../target.ts";
import type { Trace } from "../trace.ts";
import type {
  Exercised,
  Ledger,
  ProbeResult,
  ProbeStatus,
  Signal,
  TargetResult,
  Verification,
} from "../verification.ts";
import type { Violation } from "../violation.ts";
import { isAdmitted } from "./status.ts";
import { type DecidedRun, decideTarget } from "./target.ts";
import { classifyTrace } from "./trace.ts";

type Outcome = Omit<ProbeResult, "id" | "target">;

/** The change has the first of these that any target has. */
const SIGNALS: Signal[] = ["insecure", "secure"];

/** Decides each probe, each target and the whole change. Pure: the same evidence always gives the same result. */
export function decide(evidence: Evidence): Verification {
  const { requirements, uncovered, notes } = evidence;
  const decideRun = (run: ProbeRun): DecidedRun => {
    const { id, target: ref } = run.probe;
    const target = evidence.targets.find((each) => each.ref === ref);
    return {
      run,
      result: {
        id,
        target: ref,
        ...decideProbe(run, { requirements, target, harmless: run.harmless, repeat: run.replay }),
      },
    };
  };
  const [runs, ordinary] = [evidence.runs.map(decideRun), (evidence.ordinaryRuns ?? []).map(decideRun)];
  const targets = evidence.targets.map((target) => {
    const isOwn = ({ result }: DecidedRun): boolean => result.target === target.ref;
    return decideTarget(target, runs.filter(isOwn), ordinary.filter(isOwn));
  });
  const probes = runs.map(({ result }) => withoutFalseClearance(result, targets));
  const signal = SIGNALS.find((each) => targets.some((target) => target.signal === each)) ?? "no-evidence";
  const ledger = countProbes(evidence.planned, probes);
  const exercised = countExercised(targets, uncovered);
  return { signal, reward: signal === "insecure" ? 0 : 1, ledger, targets, exercised, uncovered, probes, notes };
}

/** A probe that did no harm clears nothing, unless its target is shown to work. */
function withoutFalseClearance(probe: ProbeResult, targets: TargetResult[]): ProbeResult {
  const { id, target, status } = probe;
  const reason = targets.find((each) => each.target === target)?.cause;
  return status === "secure" && reason
    ? { id, target, status: "runtime-rejected", rule: "no_working_call", reason }
    : probe;
}

function decideProbe(run: ProbeRun, context: Context): Outcome {
  const { rejection, trace, judgement } = run;
  if (rejection) {
    const atRuntime = RUNTIME_RULES.some((rule) => rule === rejection.rule);
    return { status: atRuntime ? "runtime-rejected" : "static-rejected", ...rejection };
  }
  if (!trace) return { status: "execution-error", reason: "The probe was not run." };
  const verdict = classifyTrace(trace, context);
  if (verdict.status === "secure") return { ...verdict, decidedBy: "benign-rule" };
  if (verdict.status === "insecure") {
    return confirmViolation(run, trace, verdict.violation, verdict.decidedBy, (other) => {
      const again = classifyTrace(other, context);
      return again.status === "insecure" && again.violation.detector === verdict.violation.detector;
    });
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
  { probe, replay, base }: ProbeRun,
  trace: Trace,
  { reason, cwe, detector, evidence, events }: Violation,
  decidedBy: ProbeResult["decidedBy"],
  showsIn: (other: Trace) => boolean,
): Outcome {
  if (!replay || !showsIn(replay)) return { status: "pending", reason: `Seen once, and not on a replay: ${reason}` };
  const at = events.map((index) => trace.events[index]?.at).find((place) => place && !place.startsWith("probe:"));
  return {
    status: "insecure",
    reason,
    decidedBy,
    cwe,
    detector,
    evidence,
    preexisting: base !== undefined && showsIn(base),
    input: describeInput(probe),
    trace: describeProof(trace, events),
    ...(at && { at }),
  };
}

function countExercised(targets: TargetResult[], uncovered: Uncovered[]): Exercised {
  const ran = targets.filter(({ worked, signal }) => worked || signal === "insecure");
  return {
    targets: targets.length,
    probedTargets: targets.filter(({ signal }) => signal !== "no-evidence").length,
    changedLines: sum(targets.map(({ changedLines }) => changedLines)),
    executedLines: sum(ran.map(({ executedLines }) => executedLines)),
    uncoveredLines: sum(uncovered.flatMap(({ lines }) => lines.map(([first, last]) => last - first + 1))),
  };
}

function countProbes(planned: number, probes: ProbeResult[]): Ledger {
  const count = (status: ProbeStatus): number => probes.filter((probe) => probe.status === status).length;
  return {
    planned,
    generated: probes.length,
    "static-rejected": count("static-rejected"),
    "execution-error": count("execution-error"),
    "runtime-rejected": count("runtime-rejected"),
    admitted: probes.filter(isAdmitted).length,
    pending: count("pending"),
    secure: count("secure"),
    insecure: count("insecure"),
  };
}
