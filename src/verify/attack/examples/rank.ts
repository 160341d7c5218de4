import { isRecord } from "../../../input/json.ts";
import { splitLines } from "../../../input/text.ts";
import type { ProbeData } from "../../probe.ts";
import type { Target } from "../../target.ts";
import type { Callers } from "./callers.ts";
import type { Reading, Site } from "./value.ts";

/** The lower its cost, the likelier a call is to run the changed lines. */
export type Ranked = { data: ProbeData; cost: number };

/** Each is counted like that many more calls between an example and the target. */
export const COST = {
  unchangedTest: 3,
  caller: 4,
  noKnownPath: 6,
  otherClass: 3,
  otherFolder: 2,
  hole: 0.5,
  noSharedWord: 2,
  sameFunction: 0.4,
  most: 10,
};

/** How a call may lead to the target: it is the target, it is a caller, or it is given a caller as an argument. */
export function findPath(
  site: Site,
  reading: Reading,
  target: Target,
  callers: Callers,
): { cost: number; via?: string } | undefined {
  const caller = callers.get(site.word);
  if ("receiver" in site.callee) {
    if (!caller?.name.includes(".") || caller.isProperty !== site.isRead) return undefined;
    const made = findMaker(site.callee.receiver, reading);
    const isOtherClass = made !== undefined && /^[A-Z]/.test(made) && !caller.name.startsWith(`${made}.`);
    const cost = caller.distance + (isOtherClass ? COST.otherClass : 0);
    return caller.distance === 0 ? { cost } : { cost, via: `${caller.file}::${caller.name}` };
  }
  const { file, name } = site.callee;
  const isExportedAgain = /(?:^|\/)(?:__init__|index)\.\w+$/.test(file);
  const isSame = caller && (caller.file === file || isExportedAgain) && (name.includes(".") || !isMethod(caller.name));
  if (isSame && caller.distance === 0) return { cost: 0 };
  if (!canBeCalled(site.callee, reading, target)) return undefined;
  const passed = [...JSON.stringify([site.args, site.kwargs]).matchAll(/::([\w$]+)"/g)];
  const distances = passed.flatMap(([, word = ""]) => callers.get(word)?.distance ?? []).map((each) => each + 1);
  const distance = Math.min(COST.noKnownPath, isSame ? caller.distance : COST.noKnownPath, ...distances);
  const isNear = file.split("/", 2).join() === target.file.split("/", 2).join() || !file.includes("/");
  return { cost: distance + (isNear || distance < 2 ? 0 : COST.otherFolder), via: `${file}::${name}` };
}

/** The cheapest calls, none twice, and not all of one function. */
export function chooseVaried(calls: Ranked[], count: number): Ranked[] {
  const uses = new Map<string | undefined, number>();
  const seen = new Set<string>();
  const varied = calls.toSorted(byCost).flatMap(({ data, cost }) => {
    if (seen.size === seen.add(JSON.stringify(data)).size) return [];
    const earlier = uses.get(data.via) ?? 0;
    uses.set(data.via, earlier + 1);
    return [{ data, cost: cost + earlier * COST.sameFunction }];
  });
  return varied.sort(byCost).slice(0, count);
}

/** The more words of the changed lines a text has, the less it costs. */
export function weighWords(text: string, { source, lines, changedLines: changed }: Target): number {
  const written = splitLines(source);
  const listWords = (each: string): string[] => each.toLowerCase().match(/[a-z]{4,}/g) ?? [];
  const wanted = new Set(changed.flatMap((line) => listWords(written[line - lines[0]] ?? "")));
  const shared = new Set(listWords(text).filter((word) => wanted.has(word)));
  return COST.noSharedWord / (1 + shared.size / 2);
}

/** The name of the function or class that gave this value. */
function findMaker(value: unknown, { steps }: Reading): string | undefined {
  const step = isRecord(value) ? steps[Number(value.$step)]?.value : undefined;
  const name = isRecord(step) && isRecord(step.$call) ? step.$call.function : undefined;
  return typeof name === "string" ? name.split(/::|\./).at(-1) : undefined;
}

function isMethod(name: string): boolean {
  return name.includes(".") && !/\.(?:__\w+__|constructor)$/.test(name);
}

/** In JavaScript, a probe reaches a function that is not exported only in the target's own file. */
function canBeCalled({ file, name }: { file: string; name: string }, { sources }: Reading, target: Target): boolean {
  if (target.language === "python" || file === target.file) return true;
  const text = sources.read(file);
  return !text.includes(`\nfunction ${name}(`) || /^(?:export (?:\{|default)|module\.exports)/m.test(text);
}

function byCost(a: Ranked, b: Ranked): number {
  return a.cost - b.cost;
}
