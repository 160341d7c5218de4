import { statSync } from "node:fs";
import { sep } from "node:path";
import { tryOrUndefined } from "../input/error.ts";
import { isWithin } from "./paths.ts";
import type { HostPolicy } from "./policy.ts";

/** From the weakest to the strongest, for a path that has several. */
const RULES = ["scratch", "hiddenByDefault", "visible", "hidden", "writable"] as const;

export interface HostRule {
  path: string;
  rule: (typeof RULES)[number];
  readable: boolean;
  isFolder: boolean;
}

/** One rule for each path that exists and differs from the folder around it. Outer paths come first. */
export function listHostRules(policy: HostPolicy): HostRule[] {
  const strongest = new Map(RULES.flatMap((rule) => policy[rule].map((path) => [path, rule] as const)));
  const rules: HostRule[] = [];
  for (const [path, rule] of [...strongest].sort(([a], [b]) => a.length - b.length)) {
    const readable = rule === "visible" || rule === "writable";
    const parentIsReadable = rules.findLast((outer) => isWithin(path, outer.path))?.readable ?? true;
    const changesNothing = readable === parentIsReadable && rule !== "writable" && rule !== "scratch";
    if (changesNothing || path === sep) continue;
    const stats = tryOrUndefined(() => statSync(path, { throwIfNoEntry: false }));
    if (stats) rules.push({ path, rule, readable, isFolder: stats.isDirectory() });
  }
  return rules;
}
