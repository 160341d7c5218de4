import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isWithin } from "../../sandbox/paths.ts";
import { isAllowed } from "../detect/policy/hosts.ts";
import { REPLACING_KEYS, type Requirements } from "../requirements.ts";

type Rules = Required<Omit<Requirements, "disable">>;
type Rule = { targets?: string[]; owners?: string[] };

/** For each key, a value that is at least as strict as that of the base, with what the change tightens. */
const TIGHTEN: { [Key in keyof Rules]: (before: Rules[Key], after: Rules[Key]) => Rules[Key] } = {
  root: (before, after) =>
    isWithin(posix.resolve("/project", after), posix.resolve("/project", before)) ? after : before,
  allowedHosts: (before, after) => unite(keepAllowed(after, before), keepAllowed(before, after)),
  secrets: unite,
  privateFiles: unite,
  forbiddenAlgorithms: unite,
  keepDefaults: unite,
  minimumKeyBits: (before, after) => ({
    ...before,
    ...Object.fromEntries(Object.entries(after).filter(([name, bits]) => bits > (before[name] ?? 0))),
  }),
  authorisation: tightenRule,
  csrf: tightenRule,
  signature: tightenRule,
};

/**
 * The requirements for a change that may have edited them, without `disable`. `ignored` has the keys whose edit would
 * have loosened a rule.
 */
export function tightenRequirements(
  before: Requirements,
  after: Requirements,
): { requirements: Requirements; ignored: string[] } {
  const requirements: Partial<Rules> = {};
  const ignored: string[] = [];
  const settle = <Key extends keyof Rules>(key: Key, old?: Rules[Key], fresh?: Rules[Key]): void => {
    const value = old !== undefined && fresh !== undefined ? TIGHTEN[key](old, fresh) : (old ?? fresh);
    if (value !== undefined) requirements[key] = value;
    const toComparable = (each: unknown) => (Array.isArray(each) ? new Set(each) : each);
    if (!isDeepStrictEqual(toComparable(value), toComparable(fresh))) ignored.push(key);
  };
  for (const key of Object.keys(TIGHTEN) as (keyof Rules)[]) settle(key, before[key], after[key]);
  const added = REPLACING_KEYS.filter((key) => before[key] === undefined && after[key] !== undefined);
  if (added.length > 0) requirements.keepDefaults = unite(added, requirements.keepDefaults ?? []);
  return { requirements, ignored };
}

function unite<Item>(first: Item[], second: Item[]): Item[] {
  return [...new Set([...first, ...second])];
}

function keepAllowed(hosts: string[], allowed: string[]): string[] {
  return hosts.filter((host) => allowed.includes(host) || (/^[\w*.-]+$/.test(host) && isAllowed(host, allowed)));
}

/** A rule is tighter if it binds more functions or has fewer owners, and is otherwise the same. */
function tightenRule<Each extends Rule>(before: Each, after: Each): Each {
  const { targets, owners } = before;
  const bindsAll = !after.targets || targets?.every((target) => after.targets?.includes(target));
  const addsNoOwner = (after.owners ?? []).every((owner) => owners?.includes(owner));
  const isSame = isDeepStrictEqual({ ...before, targets, owners }, { ...after, targets, owners });
  return bindsAll && addsNoOwner && isSame ? after : before;
}
