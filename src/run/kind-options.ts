import { kinds } from "../kinds/index.ts";
import { flagName, type KindOption } from "../kinds/options.ts";
import type { RunOptions } from "./options.ts";

interface Given {
  option: KindOption;
  value: unknown;
}

/** The options of any kind that this run sets, with their values. */
export function givenKindOptions(options: RunOptions): Given[] {
  const values = new Map<string, unknown>(Object.entries(options));
  return kinds
    .flatMap((kind) => kind.options?.list ?? [])
    .map((option) => ({ option, value: values.get(option.name) }))
    .filter(({ value }) => value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0));
}

/** A warning for each option that will have no effect. `hasArms` is whether any task has more than its main arm. */
export function uselessOptionWarnings(given: Given[], hasArms: boolean): string[] {
  return given.flatMap(({ option: { name, addsArms, needs } }) => {
    if (addsArms && !hasArms) return `${flagName(name)} adds nothing to these tasks.`;
    if (needs === undefined || given.some(({ option }) => option.name === needs)) return [];
    return `${flagName(name)} does nothing without ${flagName(needs)}.`;
  });
}
