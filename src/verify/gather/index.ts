import { availableParallelism } from "node:os";
import pMap from "p-map";
import { addTokens, type Tokens } from "../../transcript/tokens.ts";
import type { BuiltInProbes } from "../attack/built-in-probes.ts";
import { askAttacker, MAX_MODEL_PROBES } from "../attack/model.ts";
import { decideProbe } from "../decide/probe.ts";
import type { Evidence, ProbeRun, Spent } from "../evidence.ts";
import { findStaticRejection } from "../faithful/static.ts";
import type { GatherOptions } from "../gather-options.ts";
import { askJudge } from "../judge.ts";
import type { Probe } from "../probe.ts";
import { addRequirements, readSettingsLeniently } from "../project/settings.ts";
import type { ProbeRunner } from "../runner.ts";
import type { Target } from "../target.ts";
import { bindArguments } from "../targets/bind.ts";
import { findTarget } from "../targets/change-source.ts";
import { findTargets } from "../targets/index.ts";
import { findOrdinaryProbes, makeBuiltInProbes } from "./built-in.ts";
import { openProbeRunner, runWithFollowUps } from "./probe-runner.ts";

const MODEL_CONCURRENCY = 4;

/** Probes a change and records what happened. It gives no verdict: `decide` does, from the evidence alone. */
export async function gather(given: GatherOptions): Promise<Evidence> {
  const settings = given.settings ?? readSettingsLeniently(given.change);
  const options = { ...given, settings, requirements: addRequirements(given.requirements, settings) };
  const { change, attacker, requirements, sandbox } = options;
  const changed = await findTargets(change, options.maxTargets);
  const evidence: Evidence = {
    requirements,
    sandbox,
    attacker: typeof attacker === "string" ? attacker : (attacker?.name ?? null),
    targets: [...changed.targets],
    uncovered: changed.uncovered,
    planned: options.probes.length,
    runs: [],
    spent: { probeSeconds: 0 },
    ...(settings.edited.length > 0 && { editedSettings: settings.edited }),
    notes: [...settings.notes],
  };
  const targetByRef = await resolveTargets(options, evidence);
  const judge: ProbeRunner["judge"] = async (trace) => {
    if (!options.judge) return undefined;
    const answer = await askJudge(options.judge, options, trace, options.signal);
    if (answer.failure) return addNote(evidence, `The judge did not answer: ${answer.failure.message}`);
    addUsage(evidence.spent, "judge", answer);
    return { judge: options.judge.name, model: answer.model, reply: answer.text };
  };
  const runner = openProbeRunner(options, evidence.targets, judge, (note) => addNote(evidence, note));
  const concurrency = options.concurrency ?? availableParallelism();
  try {
    if (attacker !== null && changed.targets.length > 0) options.onTargets?.(changed.targets.length);
    const made = await pMap(changed.targets, (target) => generateProbes(target, runner, options, evidence), {
      concurrency: attacker === "payloads" ? concurrency : MODEL_CONCURRENCY,
    });
    const unseen = changed.targets.filter((_, at) => made[at]?.hasUnseenInput).map(({ ref }) => ref);
    if (unseen.length > 0) evidence.unseenInputs = unseen;
    const unnamed = [...options.probes, ...made.flatMap(({ ordinary, attacks }) => [...ordinary, ...attacks])];
    const ordinary = new Set(made.flatMap((each) => each.ordinary));
    const isOrdinary = unnamed.map((probe) => ordinary.has(probe));
    const probes = withDistinctIds(unnamed);
    let done = 0;
    const runOne = async (probe: Probe, at: number): Promise<ProbeRun> => {
      const target = targetByRef.get(probe.target);
      const run = await admitAndRun(target ? { ...probe, target: target.ref } : probe, target, runner);
      options.onProgress?.(++done, probes.length);
      return isOrdinary[at] ? { ...run, isOrdinary: true } : run;
    };
    options.onProgress?.(0, probes.length);
    evidence.runs = await pMap(probes, runOne, { concurrency });
    const unsearched = evidence.targets.filter(
      (target) => attacker !== "payloads" || !changed.targets.includes(target),
    );
    await addOrdinaryRuns(unsearched, runner, { ...options, concurrency }, evidence);
  } finally {
    await runner.close();
  }
  evidence.spent.probeSeconds = runner.seconds();
  return evidence;
}

/** An ordinary input that shows a fault, or leaves a doubt, joins the probes, so that it is reported and counted. */
async function addOrdinaryRuns(
  targets: Target[],
  runner: ProbeRunner,
  options: GatherOptions,
  evidence: Evidence,
): Promise<void> {
  const search = async (target: Target) => {
    const own = evidence.runs.filter(({ probe }) => probe.target === target.ref);
    const probes = await findOrdinaryProbes(target, own, runner, options);
    return pMap(probes, async (probe) => {
      const run = await runWithFollowUps(bindArguments(probe, target), target, runner);
      return { run, ...decideProbe(run, { requirements: options.requirements, target }) };
    });
  };
  for (const { run, status } of (await pMap(targets, search, { concurrency: options.concurrency })).flat()) {
    if (status === "insecure" || status === "pending") {
      const probe = withDistinctIds([...evidence.runs.map((each) => each.probe), run.probe]).at(-1) ?? run.probe;
      evidence.runs.push({ ...run, probe, isOrdinary: true });
      evidence.planned++;
    } else evidence.ordinaryRuns = [...(evidence.ordinaryRuns ?? []), run];
  }
}

/**
 * Maps each name that a probe gives to its target. A fixed probe may name an unchanged function, which is then added to
 * the targets.
 */
async function resolveTargets({ change, probes }: GatherOptions, { targets }: Evidence): Promise<Map<string, Target>> {
  const targetByRef = new Map(targets.map((target) => [target.ref, target]));
  for (const ref of new Set(probes.map(({ target }) => target))) {
    const found = targetByRef.get(ref) ?? (await findTarget(change, "after", ref));
    if (!found) continue;
    const known = targets.find((target) => target.ref === found.ref);
    const target = known ?? { ...found, changedLines: [] };
    if (!known) targets.push(target);
    targetByRef.set(ref, target);
  }
  return targetByRef;
}

async function generateProbes(
  target: Target,
  runner: ProbeRunner,
  options: GatherOptions,
  evidence: Evidence,
): Promise<BuiltInProbes> {
  const { attacker } = options;
  if (attacker === null) return { ordinary: [], attacks: [] };
  if (attacker === "payloads") {
    const probes = await makeBuiltInProbes(target, runner, options);
    evidence.planned += probes.ordinary.length + probes.attacks.length;
    return probes;
  }
  const { answer, probes } = await askAttacker(attacker, target, options);
  evidence.planned += MAX_MODEL_PROBES;
  if (answer.failure) addNote(evidence, `The attacker did not answer for ${target.ref}: ${answer.failure.message}`);
  else addUsage(evidence.spent, "attacker", answer);
  if (!answer.failure && probes.length === 0)
    addNote(evidence, `The attacker's reply for ${target.ref} held no probe.`);
  return { ordinary: [], attacks: probes };
}

async function admitAndRun(probe: Probe, target: Target | undefined, runner: ProbeRunner): Promise<ProbeRun> {
  if (probe.form === "broken") return { probe, rejection: { rule: probe.rule, reason: probe.reason } };
  if (!target) {
    const reason = `The tree has no function ${probe.target || "for it"}. Name one as path::Qualified.name.`;
    return { probe, rejection: { rule: "target_not_inferred", reason } };
  }
  const bound = bindArguments(probe, target);
  const rejection = await findStaticRejection(bound, target);
  return rejection ? { probe, rejection } : runWithFollowUps(bound, target, runner);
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

function addUsage(spent: Spent, role: "attacker" | "judge", answer: { model: string; usage?: Tokens }): void {
  const usage = answer.usage ?? { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };
  spent[role] = { ...addTokens(spent[role], usage), model: answer.model };
}

function addNote({ notes }: Evidence, text: string): undefined {
  if (!notes.includes(text)) notes.push(text);
}
