import { seededRandom } from "../../../stats/random.ts";
import type { Probe, ProbeData } from "../../probe.ts";
import type { Requirements } from "../../requirements.ts";
import type { Target } from "../../target.ts";
import { analyseTarget, type TargetAnalysis } from "./analysis.ts";
import { buildCall } from "./arguments.ts";
import { readImports } from "./imports.ts";
import { findGuardedSlots, type Placement, placePayloads } from "./placement.ts";
import { choosePayloads } from "./plan.ts";
import type { Attempt } from "./search/attempt.ts";
import { type SearchOptions, searchOrdinaryInputs } from "./search/index.ts";

export interface PayloadOptions extends SearchOptions {
  requirements: Requirements;
  /** Breaks ties between equally promising probes. */
  seed: number;
  /** The text of a file of the tree. */
  read(file: string): string | undefined;
}

const MIN_PAYLOADS = 5;
const MAX_PAYLOADS = 9;

/**
 * Makes data probes for a target without a model: the ordinary calls that a search finds, then the payloads that best
 * fit its source. A target that takes no input, or that no call enters, gets the ordinary call alone.
 */
export async function makePayloadProbes(target: Target, options: PayloadOptions): Promise<Probe[]> {
  const { analysis, attempts } = await search(target, options);
  const random = seededRandom(options.seed);
  const chosen = attempts.some(({ isEntered }) => isEntered)
    ? choosePayloads(analysis, findGuardedSlots(attempts), MIN_PAYLOADS, MAX_PAYLOADS, random)
    : [];
  return nameProbes(target, [
    ...listOrdinaryCalls(analysis, attempts),
    ...placePayloads(chosen, attempts, target).map((placement) => ({
      label: `${placement.family}-${placement.payload}-${placement.slot}`,
      data: buildProbeData(analysis, placement),
    })),
  ]);
}

/** The ordinary calls alone. */
export async function makeOrdinaryProbes(target: Target, options: PayloadOptions): Promise<Probe[]> {
  const { analysis, attempts } = await search(target, options);
  return nameProbes(target, listOrdinaryCalls(analysis, attempts));
}

async function search(target: Target, options: PayloadOptions) {
  const fileSource = options.read(target.file) ?? target.source;
  const imported = readImports(target, fileSource, options.read);
  const analysis = await analyseTarget(target, fileSource, options.requirements, imported);
  return { analysis, attempts: await searchOrdinaryInputs(analysis, options) };
}

function listOrdinaryCalls(analysis: TargetAnalysis, attempts: Attempt[]) {
  return attempts.map(({ input }) => ({ label: "ordinary", data: buildCall(analysis, input) }));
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
function buildProbeData(analysis: TargetAnalysis, { input, placed }: Placement): ProbeData {
  const data = buildCall(analysis, input, placed);
  const harmless = [...placed].flatMap(([slot, payload]) =>
    payload.harmless === undefined ? [] : [[slot, { ...payload, value: payload.harmless }] as const],
  );
  const { args, kwargs, files } = buildCall(analysis, input, new Map(harmless), "harmless");
  return { ...data, files: { ...files, ...data.files }, harmless: { args, kwargs } };
}
