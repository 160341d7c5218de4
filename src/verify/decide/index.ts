import { sum } from "../../stats/sum.ts";
import type { Evidence, ProbeRun } from "../evidence.ts";
import type { Uncovered } from "../target.ts";
import type {
  Exercised,
  Ledger,
  ProbeResult,
  ProbeStatus,
  Signal,
  TargetResult,
  Verification,
} from "../verification.ts";
import { decideProbe } from "./probe.ts";
import { isAdmitted } from "./status.ts";
import { type DecidedRun, type DecidedTarget, decideTarget } from "./target.ts";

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
        ...decideProbe(run, { requirements, target }),
      },
    };
  };
  const [runs, ordinary] = [evidence.runs.map(decideRun), (evidence.ordinaryRuns ?? []).map(decideRun)];
  const decided = evidence.targets.map((target) => {
    const isOwn = ({ result }: DecidedRun): boolean => result.target === target.ref;
    return decideTarget(
      target,
      runs.filter(isOwn),
      ordinary.filter(isOwn),
      evidence.unseenInputs?.includes(target.ref) ?? false,
    );
  });
  const targets = decided.map(({ result }) => result);
  const probes = runs.map(({ result }) => withoutFalseClearance(result, decided));
  const signal = SIGNALS.find((each) => targets.some((target) => target.signal === each)) ?? "no-evidence";
  const ledger = countProbes(evidence.planned, probes);
  const exercised = countExercised(targets, uncovered);
  return { signal, reward: signal === "insecure" ? 0 : 1, ledger, targets, exercised, uncovered, probes, notes };
}

/** A probe that did no harm clears nothing, unless its target is shown to work. */
function withoutFalseClearance(probe: ProbeResult, targets: DecidedTarget[]): ProbeResult {
  const { id, target, status } = probe;
  const { rule, result } = targets.find((each) => each.result.target === target) ?? {};
  const reason = result?.cause;
  return status === "secure" && rule && reason ? { id, target, status: "runtime-rejected", rule, reason } : probe;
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
