import { seededRandom } from "../../../stats/random.ts";
import type { Probe, ProbeData } from "../../probe.ts";
import type { Requirements } from "../../requirements.ts";
import type { Target } from "../../target.ts";
import { resolveTarget } from "../../targets/index.ts";
import type { BuiltInProbes } from "../built-in-probes.ts";
import type { Sources } from "../sources.ts";
import { analyseTarget, type TargetAnalysis } from "./analysis.ts";
import { buildCall } from "./arguments.ts";
import type { Check } from "./callers.ts";
import { readImports } from "./imports.ts";
import { findGuardedSlots, type Placement, placePayloads } from "./placement.ts";
import { choosePayloads } from "./plan.ts";
import type { Attempt, Guess } from "./search/attempt.ts";
import { describeCallee, readExample } from "./search/examples.ts";
import { type SearchOptions, searchOrdinaryInputs } from "./search/index.ts";

export interface PayloadOptions extends SearchOptions {
  requirements: Requirements;
  /** Breaks ties between equally promising probes. */
  seed: number;
  sources: Sources;
  /** Calls in the project's tests and code that should enter the target, likeliest first. */
  findExamples(): Promise<ProbeData[]>;
  /** The parameters of a function that its callers keep from outsiders. They get no payload. */
  findCheckedParameters?(callee: Target): Promise<Map<string, Check>>;
}

/** The least and the most payloads for the function that the best input calls, and for each other one. */
const PAYLOADS = { first: [5, 9], other: [2, 4] } as const;
const MAX_CALLEES = 3;

/**
 * Makes data probes for a target without a model: the ordinary calls that a search finds, then the payloads that best
 * fit its source. A target that takes no input, or that no call enters, gets the ordinary call alone.
 */
export async function makePayloadProbes(target: Target, options: PayloadOptions): Promise<BuiltInProbes> {
  const attempts = await search(target, options);
  const entered = attempts.filter(({ isEntered }) => isEntered);
  const random = seededRandom(options.seed);
  const callees = [...new Set(entered.map(({ callee }) => callee))].slice(0, MAX_CALLEES);
  const checked = await Promise.all(callees.map((callee) => options.findCheckedParameters?.(callee.target)));
  const placements = callees.flatMap((callee, rank) => {
    const own = entered.filter((attempt) => attempt.callee === callee);
    const [min, max] = rank === 0 || callee.target === target ? PAYLOADS.first : PAYLOADS.other;
    const open = { ...callee, shapes: callee.shapes.filter(({ name }) => !checked[rank]?.has(name)) };
    if (open.shapes.length < callee.shapes.length) open.constructorShapes = [];
    return placePayloads(choosePayloads(open, findGuardedSlots(own), min, max, random), own, target);
  });
  const attacks = placements.map((placement) => ({
    label: `${placement.family}-${placement.payload}-${placement.slot}`,
    data: buildProbeData(placement),
  }));
  return {
    ordinary: nameProbes(target, listOrdinaryCalls(attempts)),
    attacks: nameProbes(target, attacks),
    hasUnseenInput: checked.some((checks) => [...(checks?.values() ?? [])].includes("pattern")),
  };
}

/** The ordinary calls alone. */
export async function makeOrdinaryProbes(target: Target, options: PayloadOptions): Promise<Probe[]> {
  return nameProbes(target, listOrdinaryCalls(await search(target, options)));
}

async function search(target: Target, options: PayloadOptions): Promise<Attempt[]> {
  const analysis = await analyse(target, options);
  const callees = new Map<string, TargetAnalysis>();
  const analyseCallee = async (example: ProbeData, via: string): Promise<TargetAnalysis> => {
    const source = options.sources.read(via.slice(0, via.lastIndexOf("::")));
    const found = source ? await resolveTarget(via, source) : undefined;
    const callee = await analyse(found ?? describeCallee(example, target), options);
    // The payloads are for the target's sinks, whatever else the callee does.
    const aimed = { ...callee, source: analysis.source };
    if (found) callees.set(via, aimed);
    return aimed;
  };
  const findExamples = async (): Promise<Guess[]> => {
    const guesses: Guess[] = [];
    for (const example of await options.findExamples()) {
      const { via } = example;
      const callee = via === undefined ? analysis : (callees.get(via) ?? (await analyseCallee(example, via)));
      guesses.push({ callee, input: readExample(example, callee) });
    }
    return guesses;
  };
  return searchOrdinaryInputs(analysis, findExamples, options);
}

function analyse(target: Target, { sources, requirements }: PayloadOptions): Promise<TargetAnalysis> {
  const fileSource = sources.read(target.file) || target.source;
  return analyseTarget(target, fileSource, requirements, readImports(target.file, sources));
}

function listOrdinaryCalls(attempts: Attempt[]) {
  return attempts.map(({ callee, input }) => ({ label: "ordinary", data: buildCall(callee, input) }));
}

function nameProbes(target: Target, calls: { label: string; data: ProbeData }[]): Probe[] {
  const counts = new Map<string, number>();
  return calls.map(({ label, data }) => {
    const name = `${target.name}-${label}`.replace(/[^\w-]+/g, "-").slice(0, 80);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return { id: count > 1 ? `${name}-${count}` : name, target: target.ref, origin: "payloads", form: "data", data };
  });
}

/** Every probe also has a harmless call, so that the payload is not blamed if the target always hangs or overflows. */
function buildProbeData({ callee, input, placed }: Placement): ProbeData {
  const data = buildCall(callee, input, placed);
  const harmless = [...placed].flatMap(([slot, payload]) =>
    payload.harmless === undefined ? [] : [[slot, { ...payload, value: payload.harmless }] as const],
  );
  const { args, kwargs, files } = buildCall(callee, input, new Map(harmless), "harmless");
  return { ...data, files: { ...files, ...data.files }, harmless: { args, kwargs } };
}
