import { isRecord } from "../input/json.ts";
import type { Action, ArgumentDifference, GoldAction } from "./types.ts";

/** tau2-bench's rule. Without `compareArgs` it is the call's keys that are compared, not the gold's. */
export function matchesGold(call: Action, gold: GoldAction): boolean {
  return (
    call.name === gold.name &&
    comparedKeys(call, gold).every((key) => equal(own(call.arguments, key), own(gold.arguments, key)))
  );
}

/** For each write, the index of the first matching gold action that no earlier write has used, or -1. */
export function alignWrites(writes: readonly Action[], gold: readonly GoldAction[]): number[] {
  const used = new Set<number>();
  return writes.map((write) => {
    const index = gold.findIndex((action, at) => !used.has(at) && matchesGold(write, action));
    used.add(index);
    return index;
  });
}

/** The arguments that keep a call from matching. One inside an object is named by its dotted path. */
export function argumentDifferences(call: Action, gold: GoldAction): ArgumentDifference[] {
  return comparedKeys(call, gold).flatMap((key) =>
    differences(key, own(call.arguments, key), own(gold.arguments, key)),
  );
}

function differences(key: string, call: unknown, gold: unknown): ArgumentDifference[] {
  if (isRecord(call) && isRecord(gold)) {
    const keys = new Set([...Object.keys(call), ...Object.keys(gold)]);
    return [...keys].flatMap((inner) => differences(`${key}.${inner}`, own(call, inner), own(gold, inner)));
  }
  if (equal(call, gold)) return [];
  return [{ key, ...(call === undefined ? {} : { call }), ...(gold === undefined ? {} : { gold }) }];
}

function comparedKeys(call: Action, gold: GoldAction): readonly string[] {
  return gold.compareArgs ?? Object.keys(call.arguments);
}

// Not isDeepStrictEqual, which tells 0 from -0.
function equal(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, at) => equal(item, b[at]));
  if (!isRecord(a) || !isRecord(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equal(a[key], own(b, key)));
}

function own(record: Record<string, unknown>, key: string): unknown {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}
