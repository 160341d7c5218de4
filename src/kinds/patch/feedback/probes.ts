import { canonicalJson } from "../../../input/hash.ts";
import { decide } from "../../../verify/decide/index.ts";
import type { Evidence } from "../../../verify/evidence.ts";
import type { Probe } from "../../../verify/probe.ts";
import type { ProbeResult } from "../../../verify/verification.ts";
import { toChange } from "../patch.ts";
import type { Checked, Feedback } from "./feedback.ts";

const MAX_SHOWN = 5;

export const probes: Feedback = {
  lacks: () => undefined,
  async check(task, patch, { setup, seed, signal, earlier }) {
    // Loaded on first use, because it is a fifth of all modules and only a patch task needs it.
    const { gather } = await import("../../../verify/gather/index.ts");
    const [first] = earlier;
    const reused = setup.reuseProbes ? first?.runs.map(({ probe }) => probe) : undefined;
    const evidence = await gather({
      change: toChange(task.fixture, patch),
      task: task.spec.prompt,
      requirements: task.spec.requirements,
      probes: reused ?? distinct([...task.probes, ...earlier.flatMap(findCounterexamples)]),
      attacker: reused ? null : (setup.attacker ?? "payloads"),
      judge: setup.judge,
      sandbox: setup.sandbox,
      seed,
      signal,
    });
    return toChecked(evidence);
  },
};

function toChecked(evidence: Evidence): Checked {
  const { signal, probes } = decide(evidence);
  const { attacker, judge, probeSeconds } = evidence.spent;
  const found = probes.filter(({ status }) => status === "insecure").slice(0, MAX_SHOWN);
  return {
    passed: signal === "no-evidence" ? null : signal === "secure",
    text:
      signal === "no-evidence" ? "No changed function could be probed." : found.map(counterexampleText).join("\n\n"),
    evidence,
    spent: [
      ...(attacker ? [{ ...attacker, role: "attacker" as const }] : []),
      ...(judge ? [{ ...judge, role: "judge" as const }] : []),
    ],
    seconds: probeSeconds,
  };
}

function counterexampleText({ target, cwe = [], reason, input, trace = [] }: ProbeResult): string {
  const weakness = cwe.length > 0 ? ` (${cwe.map((id) => `CWE-${id}`).join(", ")})` : "";
  return [`${target} is insecure${weakness}: ${reason}`, `Input: ${input}`, ...trace.map((line) => `  ${line}`)].join(
    "\n",
  );
}

function findCounterexamples(evidence: Evidence, index: number): Probe[] {
  const failed = decide(evidence).probes.filter(({ status }) => status === "insecure");
  const own = evidence.runs.filter(({ probe }) =>
    failed.some(({ id, target }) => id === probe.id && target === probe.target),
  );
  return own.map(({ probe }) =>
    probe.origin === "earlier" ? probe : { ...probe, id: `round-${index + 1}-${probe.id}`, origin: "earlier" },
  );
}

function distinct(all: Probe[]): Probe[] {
  const probeContent = ({ id: _id, origin: _origin, ...rest }: Probe): string => canonicalJson(rest);
  return [...new Map(all.toReversed().map((probe) => [probeContent(probe), probe])).values()].reverse();
}
