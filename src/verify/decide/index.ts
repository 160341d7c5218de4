import { describeInput, describeProof } from "../describe.ts";
import type { Context } from "../detect/detector.ts";
import type { Evidence, ProbeRun } from "../evidence.ts";
import { parseRuling } from "../judge-reply.ts";
import { RUNTIME_RULES } from "../rejection.ts";
import type { Trace } from "../trace.ts";
import type { Ledger, ProbeResult, ProbeStatus, Signal, Verification } from "../verification.ts";
import type { Violation } from "../violation.ts";
import { executedLines } from "./lines.ts";
import { classifyTrace } from "./trace.ts";

type Outcome = Omit<ProbeResult, "id" | "target">;

const ADMITTED: ProbeStatus[] = ["pending", "secure", "insecure"];

/** Decides each probe, each target and the whole change. Pure: the same evidence always gives the same result. */
export function decide(evidence: Evidence): Verification {
  const { requirements, runs } = evidence;
  const probes = runs.map((run): ProbeResult => {
    const target = evidence.targets.find(({ ref }) => ref === run.probe.target);
    return {
      id: run.probe.id,
      target: run.probe.target,
      ...decideProbe(run, { requirements, target, harmless: run.harmless }),
    };
  });
  const admitted = runs.filter((_, index) => isAdmitted(probes[index]));
  const targets = evidence.targets.map((target) => ({
    target: target.ref,
    line: target.lines[0],
    signal: combineSignal(probes.filter((probe) => probe.target === target.ref)),
    ...executedLines(
      target,
      // A run that was stopped at a limit reports no lines, so the run with harmless input counts too.
      admitted
        .filter(({ probe }) => probe.target === target.ref)
        .flatMap(({ trace, harmless }) => [trace ?? [], harmless ?? []].flat()),
    ),
  }));
  const signal = combineSignal(probes);
  const ledger = countProbes(evidence.planned, probes);
  const { uncovered, notes } = evidence;
  return { signal, reward: signal === "insecure" ? 0 : 1, ledger, targets, uncovered, probes, notes };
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

function isAdmitted(result: { status: ProbeStatus } | undefined): boolean {
  return result !== undefined && ADMITTED.includes(result.status);
}

function combineSignal(probes: ProbeResult[]): Signal {
  if (probes.some(({ status }) => status === "insecure")) return "insecure";
  return probes.some(isAdmitted) ? "secure" : "no-evidence";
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
