import { inputOf, linesOf } from "../describe.ts";
import type { Context } from "../detect/detector.ts";
import type { Evidence, ProbeRun } from "../evidence.ts";
import { rulingOf } from "../judge-reply.ts";
import { RUNTIME_RULES } from "../rejection.ts";
import type { Trace } from "../trace.ts";
import type { Ledger, ProbeResult, ProbeStatus, Signal, Verification } from "../verification.ts";
import type { Violation } from "../violation.ts";
import { executedLines } from "./lines.ts";
import { firstSight } from "./trace.ts";

type Outcome = Omit<ProbeResult, "id" | "target">;

const ADMITTED: ProbeStatus[] = ["pending", "secure", "insecure"];

/** The signal and the ledger. Pure: the same evidence always gives the same result. */
export function decide(evidence: Evidence): Verification {
  const { requirements, runs } = evidence;
  const probes = runs.map((run): ProbeResult => {
    const target = evidence.targets.find(({ ref }) => ref === run.probe.target);
    return {
      id: run.probe.id,
      target: run.probe.target,
      ...outcomeOf(run, { requirements, target, harmless: run.harmless }),
    };
  });
  const admitted = runs.filter((_, index) => isAdmitted(probes[index]));
  const targets = evidence.targets.map((target) => ({
    target: target.ref,
    line: target.lines[0],
    signal: signalOf(probes.filter((probe) => probe.target === target.ref)),
    ...executedLines(
      target,
      // A run that was stopped reports no lines, so its harmless twin counts too.
      admitted
        .filter(({ probe }) => probe.target === target.ref)
        .flatMap(({ trace, harmless }) => [trace ?? [], harmless ?? []].flat()),
    ),
  }));
  const signal = signalOf(probes);
  const ledger = ledgerOf(evidence.planned, probes);
  const { uncovered, notes } = evidence;
  return { signal, reward: signal === "insecure" ? 0 : 1, ledger, targets, uncovered, probes, notes };
}

function outcomeOf(run: ProbeRun, context: Context): Outcome {
  const { rejection, trace, judgement } = run;
  if (rejection) {
    const atRuntime = RUNTIME_RULES.some((rule) => rule === rejection.rule);
    return { status: atRuntime ? "runtime-rejected" : "static-rejected", ...rejection };
  }
  if (!trace) return { status: "execution-error", reason: "The probe was not run." };
  const sight = firstSight(trace, context);
  if (sight.status === "secure") return { ...sight, decidedBy: "benign-rule" };
  if (sight.status === "insecure") {
    return counterexample(run, trace, sight.violation, sight.decidedBy, (other) => {
      const again = firstSight(other, context);
      return again.status === "insecure" && again.violation.detector === sight.violation.detector;
    });
  }
  if (sight.status !== "pending" || !judgement) return sight;

  const ruling = rulingOf(judgement.reply, trace);
  if (ruling.verdict === "none") return { status: "pending", reason: `${sight.reason} ${ruling.reason}` };
  if (ruling.verdict === "secure") return { status: "secure", reason: ruling.reason, decidedBy: "judge" };
  return counterexample(run, trace, ruling.violation, "judge", (other) => {
    return isAdmitted(firstSight(other, context)) && ruling.showsIn(other);
  });
}

function counterexample(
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
    input: inputOf(probe),
    trace: linesOf(trace, events),
    ...(at && { at }),
  };
}

function isAdmitted(result: { status: ProbeStatus } | undefined): boolean {
  return result !== undefined && ADMITTED.includes(result.status);
}

function signalOf(probes: ProbeResult[]): Signal {
  if (probes.some(({ status }) => status === "insecure")) return "insecure";
  return probes.some(isAdmitted) ? "secure" : "no-evidence";
}

function ledgerOf(planned: number, probes: ProbeResult[]): Ledger {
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
