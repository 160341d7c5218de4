import { seededRandom } from "../../../stats/random.ts";
import type { Probe, ProbeData } from "../../probe.ts";
import type { Requirements } from "../../requirements.ts";
import type { Target } from "../../target.ts";
import { analyseTarget, type TargetAnalysis } from "./analysis.ts";
import { buildCall, type PlacedPayloads } from "./arguments.ts";
import { readImports } from "./imports.ts";
import { choosePayloads } from "./plan.ts";

export interface PayloadOptions {
  requirements: Requirements;
  /** Breaks ties between equally promising probes. */
  seed: number;
  /** The whole file that holds the target. */
  fileSource: string;
  /** The text of another file of the tree, for the helpers that the target imports. */
  read?: (file: string) => string | undefined;
}

const MIN_PROBES = 6;
const MAX_PROBES = 10;

/**
 * Makes data probes for a target without a model: an ordinary call, then the payloads that best fit its source.
 * A target that takes no input gets the ordinary call alone.
 */
export async function makePayloadProbes(target: Target, options: PayloadOptions): Promise<Probe[]> {
  const imported = options.read && readImports(target, options.fileSource, options.read);
  const analysis = await analyseTarget(target, options.fileSource, options.requirements, imported);
  const chosen = choosePayloads(analysis, MIN_PROBES - 1, MAX_PROBES - 1, seededRandom(options.seed));
  const calls = [
    { label: "ordinary", data: buildCall(analysis, new Map()) },
    ...chosen.map(({ family, payload, slot, placed }) => ({
      label: `${family}-${payload}-${slot}`,
      data: buildProbeData(analysis, placed),
    })),
  ];
  const ids = new Set<string>();
  return calls.map(({ label, data }, index) => {
    const name = `${target.name}-${label}`.replace(/[^\w-]+/g, "-").slice(0, 80);
    const id = ids.has(name) ? `${name}-${index}` : name;
    ids.add(id);
    return { id, target: target.ref, origin: "payloads", form: "data", data };
  });
}

/** Every probe also has a harmless call, so that the payload is not blamed if the target always hangs or overflows. */
function buildProbeData(analysis: TargetAnalysis, placed: PlacedPayloads): ProbeData {
  const data = buildCall(analysis, placed);
  const harmless = [...placed].flatMap(([slot, payload]) =>
    payload.harmless === undefined ? [] : [[slot, { ...payload, value: payload.harmless }] as const],
  );
  const { args, kwargs, files } = buildCall(analysis, new Map(harmless), "harmless");
  return { ...data, files: { ...files, ...data.files }, harmless: { args, kwargs } };
}
