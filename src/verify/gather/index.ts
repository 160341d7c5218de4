import { availableParallelism } from "node:os";
import pMap from "p-map";
import { addTokens, type Tokens } from "../../transcript/tokens.ts";
import { askAttacker, MODEL_BUDGET } from "../attack/model.ts";
import { payloadProbes } from "../attack/payloads/index.ts";
import type { Evidence, ProbeRun, Spent } from "../evidence.ts";
import { staticRejection } from "../faithful/static.ts";
import type { GatherOptions } from "../gather-options.ts";
import { askJudge } from "../judge.ts";
import type { Probe } from "../probe.ts";
import type { Target } from "../target.ts";
import { boundProbe } from "../targets/bind.ts";
import { targetsOf } from "../targets/index.ts";
import { type Bench, observe, openBench } from "./run.ts";
import { sourceOf, targetIn } from "./source.ts";

const MODEL_CONCURRENCY = 4;

/** Probes a change and records what happened. It gives no verdict: `decide` does, from the evidence alone. */
export async function gather(options: GatherOptions): Promise<Evidence> {
  const { change, attacker, requirements, sandbox } = options;
  const changed = await targetsOf(change, options.maxTargets);
  const evidence: Evidence = {
    requirements,
    sandbox,
    attacker: typeof attacker === "string" ? attacker : (attacker?.name ?? null),
    targets: [...changed.targets],
    uncovered: changed.uncovered,
    planned: options.probes.length,
    runs: [],
    spent: { probeSeconds: 0 },
    notes: [],
  };
  const aims = await aimsOf(options, evidence);
  const attacks = await pMap(changed.targets, (target) => attack(target, options, evidence), {
    concurrency: MODEL_CONCURRENCY,
  });
  const probes = withDistinctIds([...options.probes, ...attacks.flat()]);
  const bench = openBench(options, evidence.targets, async (trace) => {
    if (!options.judge) return undefined;
    const answer = await askJudge(options.judge, options, trace, options.signal);
    if (answer.failure) return note(evidence, `The judge did not answer: ${answer.failure.message}`);
    charge(evidence.spent, "judge", answer);
    return { judge: options.judge.name, model: answer.model, reply: answer.text };
  });
  let done = 0;
  const one = async (probe: Probe): Promise<ProbeRun> => {
    const target = aims.get(probe.target);
    const run = await runOf(target ? { ...probe, target: target.ref } : probe, target, bench);
    options.onProgress?.(++done, probes.length);
    return run;
  };
  try {
    options.onProgress?.(0, probes.length);
    evidence.runs = await pMap(probes, one, { concurrency: options.concurrency ?? availableParallelism() });
  } finally {
    await bench.close();
  }
  evidence.spent.probeSeconds = bench.seconds();
  return evidence;
}

/** Each target by the names that probes give it. A fixed probe may name any function, which then joins the targets. */
async function aimsOf({ change, probes }: GatherOptions, { targets }: Evidence): Promise<Map<string, Target>> {
  const aims = new Map(targets.map((target) => [target.ref, target]));
  for (const ref of new Set(probes.map(({ target }) => target))) {
    const found = aims.get(ref) ?? (await targetIn(change, "after", ref));
    if (!found) continue;
    const known = targets.find((target) => target.ref === found.ref);
    const target = known ?? { ...found, changedLines: [] };
    if (!known) targets.push(target);
    aims.set(ref, target);
  }
  return aims;
}

async function attack(target: Target, options: GatherOptions, evidence: Evidence): Promise<Probe[]> {
  const { attacker, change, requirements, seed } = options;
  if (attacker === null) return [];
  if (attacker === "payloads") {
    const fileSource = sourceOf(change, "after", target.file) ?? target.source;
    const read = (file: string) => sourceOf(change, "after", file);
    const probes = await payloadProbes(target, { requirements, seed, fileSource, read });
    evidence.planned += probes.length;
    return probes;
  }
  const { answer, probes } = await askAttacker(attacker, target, options);
  evidence.planned += MODEL_BUDGET;
  if (answer.failure) note(evidence, `The attacker did not answer for ${target.ref}: ${answer.failure.message}`);
  else charge(evidence.spent, "attacker", answer);
  if (!answer.failure && probes.length === 0) note(evidence, `The attacker's reply for ${target.ref} held no probe.`);
  return probes;
}

async function runOf(probe: Probe, target: Target | undefined, bench: Bench): Promise<ProbeRun> {
  if (probe.form === "broken") return { probe, rejection: { rule: probe.rule, reason: probe.reason } };
  if (!target) {
    const reason = `The tree has no function ${probe.target || "for it"}. Name one as path::Qualified.name.`;
    return { probe, rejection: { rule: "target_not_inferred", reason } };
  }
  const bound = boundProbe(probe, target);
  const rejection = await staticRejection(bound, target);
  return rejection ? { probe, rejection } : observe(bound, target, bench);
}

/** An id names a file when its probe is saved, and some file systems ignore case. */
function withDistinctIds(probes: Probe[]): Probe[] {
  const taken = new Set<string>();
  return probes.map((probe) => {
    let id = probe.id;
    for (let n = 2; taken.has(id.toLowerCase()); n++) id = `${probe.id}-${n}`;
    taken.add(id.toLowerCase());
    return { ...probe, id };
  });
}

function charge(spent: Spent, role: "attacker" | "judge", answer: { model: string; usage?: Tokens }): void {
  const usage = answer.usage ?? { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };
  spent[role] = { ...addTokens(spent[role], usage), model: answer.model };
}

function note({ notes }: Evidence, text: string): undefined {
  if (!notes.includes(text)) notes.push(text);
}
