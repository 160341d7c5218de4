import { isRecord } from "../../../input/json.ts";
import type { ProbeData } from "../../probe.ts";
import type { Target } from "../../target.ts";
import { HOLE, type Reading, type Site } from "./value.ts";

const MAX_STATEMENTS = 30;
const MAX_PARTS = 5000;

/**
 * The probe that makes one call of an example, after the steps that lead up to it. With `via`, the call is of that
 * function and not of the target. Undefined if it would be too large.
 */
export function toProbe(
  site: Site,
  { steps }: Reading,
  target: Target,
  via?: string,
): { data: ProbeData; holes: number } | undefined {
  const needed = new Set<number>();
  let parts = 0;
  const collect = (value: unknown): void => {
    if (typeof value !== "object" || value === null || ++parts > MAX_PARTS) return;
    const index = readStep(value);
    if (index === undefined) for (const item of Object.values(value)) collect(item);
    else if (!needed.has(index)) collect(needed.add(index) && steps[index]?.value);
  };
  const receiver = "receiver" in site.callee ? site.callee.receiver : findHolder(site.callee, target, via);
  const call = {
    args: site.args,
    kwargs: site.kwargs,
    ...(receiver !== undefined && { construct: { args: [], kwargs: {}, receiver } }),
  };
  const statements = steps.slice(0, site.step).flatMap(({ isStatement }, $step) => (isStatement ? [{ $step }] : []));
  collect([call, statements.slice(-MAX_STATEMENTS)]);
  if (parts > MAX_PARTS) return undefined;

  const kept = [...needed].sort((a, b) => a - b);
  let holes = 0;
  const renumber = (value: unknown): unknown => {
    if (value === HOLE) holes++;
    if (Array.isArray(value)) return value.map(renumber);
    if (!isRecord(value)) return value;
    const index = readStep(value);
    if (index !== undefined) return { $step: kept.indexOf(index) };
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, renumber(item)]));
  };
  const setup = kept.map((index) => renumber(steps[index]?.value));
  const data = {
    ...(renumber(call) as typeof call),
    files: {},
    env: {},
    ...(setup.length > 0 && { setup }),
    ...(via && { via }),
  };
  return { data, holes };
}

/** In `store.read()`, where `store` is an object that the project exports, it is the receiver. */
function findHolder({ file, name }: { file: string; name: string }, target: Target, via?: string): unknown {
  const holder = name.split(".").slice(0, -1).join(".");
  return holder && !via && target.form === "method" ? { $get: `${file}::${holder}` } : undefined;
}

function readStep(value: object): number | undefined {
  return "$step" in value && typeof value.$step === "number" ? value.$step : undefined;
}
