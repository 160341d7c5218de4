import { seededRandom } from "../../../stats/random.ts";
import type { Probe, ProbeData, Requirements, Target } from "../../types.ts";
import { callWith, type Placed } from "./arguments.ts";
import { importsOf } from "./imports.ts";
import { plan } from "./plan.ts";
import { type Study, study } from "./study.ts";

export interface PayloadOptions {
  requirements: Requirements;
  /** Breaks ties between equally promising probes. */
  seed: number;
  /** The whole file that holds the target. */
  fileSource: string;
  /** The text of another file of the tree, for the helpers that the target imports. */
  read?: (file: string) => string | undefined;
}

const LEAST = 6;
const MOST = 10;

/**
 * Data probes for a target, with no model: an ordinary call, then the payloads that its source gives most reason to
 * try. A target that takes no input gets the ordinary call alone.
 */
export async function payloadProbes(target: Target, options: PayloadOptions): Promise<Probe[]> {
  const imported = options.read && importsOf(target, options.fileSource, options.read);
  const known = await study(target, options.fileSource, options.requirements, imported);
  const attempts = plan(known, LEAST - 1, MOST - 1, seededRandom(options.seed));
  const calls = [
    { label: "ordinary", data: callWith(known, new Map()) },
    ...attempts.map(({ family, payload, slot, placed }) => ({
      label: `${family}-${payload}-${slot}`,
      data: dataOf(known, placed),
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

/** Every probe has a harmless twin, so that a target that always hangs or overflows is not blamed on the payload. */
function dataOf(known: Study, placed: Placed): ProbeData {
  const data = callWith(known, placed);
  const calm = [...placed].flatMap(([slot, payload]) =>
    payload.harmless === undefined ? [] : [[slot, { ...payload, value: payload.harmless }] as const],
  );
  const { args, kwargs, files } = callWith(known, new Map(calm), "harmless");
  return { ...data, files: { ...files, ...data.files }, harmless: { args, kwargs } };
}
