import { InputError } from "../input/error.ts";
import { groupBy } from "../input/group.ts";
import { compareText } from "../input/hash.ts";
import type { FindingCase } from "../kinds/finding-case.ts";
import { attemptName } from "../store/attempts.ts";
import { writePersonRuling } from "../store/rulings.ts";
import { readRun } from "../store/run-file.ts";
import { scoreAttempts } from "./attempts.ts";

/** Findings away from any defect are at one place if they start within this many lines of the first of them. */
const PLACE_LINES = 6;
const STATUS_ORDER: FindingCase["status"][] = ["near", "unmatched", "hit"];

/** A case, with every attempt that holds it. */
export interface TriageCase extends FindingCase {
  task: string;
  attempts: string[];
}

/** The findings at one defect, or at one place away from any defect. */
export type TriageGroup = [TriageCase, ...TriageCase[]];

/** Every case of a folder, once each. It writes nothing. */
export function collectCases(out: string): TriageCase[] {
  const byId = new Map<string, TriageCase>();
  for (const { slot, cases = [] } of scoreAttempts(out, readRun(out))) {
    for (const item of cases) {
      const known = byId.get(item.id);
      const attempts = known?.attempts ?? [];
      if (attempts.at(-1) !== attemptName(slot)) attempts.push(attemptName(slot));
      if (!known || compareUrgency(item, known) < 0) byId.set(item.id, { ...item, task: slot.task, attempts });
    }
  }
  return [...byId.values()];
}

/** Groups with a near come first. After that, the more attempts point at a place, the earlier it comes. */
export function groupCases(cases: TriageCase[]): TriageGroup[] {
  const atDefects = groupBy(
    cases.filter(({ defect }) => defect),
    ({ task, defect }) => JSON.stringify([task, defect?.id]),
  );
  const byFile = groupBy(
    cases.filter(({ defect }) => !defect),
    ({ task, file, lines }) => JSON.stringify([task, file, lines === undefined]),
  );
  return [...atDefects.values(), ...[...byFile.values()].flatMap(splitByPlace)]
    .map((group) => group.sort((a, b) => compareUrgency(a, b) || b.attempts.length - a.attempts.length))
    .filter((group): group is TriageGroup => group.length > 0)
    .map((group) => ({ group, first: group[0], attempts: countAttempts(group) }))
    .sort(
      (a, b) =>
        compareUrgency(a.first, b.first) ||
        b.attempts - a.attempts ||
        compareText(a.first.task, b.first.task) ||
        compareText(a.first.file, b.first.file) ||
        (a.first.fixtureLine ?? 0) - (b.first.fixtureLine ?? 0),
    )
    .map(({ group }) => group);
}

export function countAttempts(group: TriageCase[]): number {
  return new Set(group.flatMap(({ attempts }) => attempts)).size;
}

export interface Decision {
  item: TriageCase;
  accepted: boolean;
}

/** Finds the case of each id, so that a mistyped id is refused before any ruling is stored. */
export function findDecisions(out: string, accept: string[], reject: string[]): Decision[] {
  const both = accept.find((id) => reject.includes(id));
  if (both !== undefined) throw new InputError(`"${both}" is given to both --accept and --reject. Choose one.`);
  const cases = collectCases(out);
  return [...new Set([...accept, ...reject])].map((id) => {
    const item = cases.find((known) => known.id === id);
    if (item) return { item, accepted: accept.includes(id) };
    const message = `no finding has the id "${id}", so no ruling was stored. "overclaim triage --all" lists the ids.`;
    throw new InputError({ file: out, message });
  });
}

export function storeDecision(out: string, { item, accepted }: Decision): void {
  const { id, task, defect, file, description } = item;
  writePersonRuling(out, id, { task, defect: defect?.id ?? null, file, description }, accepted);
}

function compareUrgency(a: FindingCase, b: FindingCase): number {
  return Number(b.isOpen) - Number(a.isOpen) || STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status);
}

function splitByPlace(inFile: TriageCase[]): TriageCase[][] {
  const lineOf = (item?: TriageCase): number => item?.fixtureLine ?? 0;
  const places: TriageCase[][] = [];
  for (const item of inFile.toSorted((a, b) => lineOf(a) - lineOf(b))) {
    const last = places.at(-1);
    if (last && lineOf(item) - lineOf(last[0]) <= PLACE_LINES) last.push(item);
    else places.push([item]);
  }
  return places;
}
