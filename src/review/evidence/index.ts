import type { Event } from "../../transcript/event.ts";
import type { Evidence } from "../types.ts";
import { type CorpusIndex, fileOf } from "./corpus.ts";
import { emptyTally, evidenceByFile } from "./tally.ts";

export { type CorpusIndex, indexCorpus } from "./corpus.ts";

export interface Collector {
  add(event: Event): void;
  finish(): Evidence;
}

/** Folds the events of one transcript into the lines that it shows. */
export function collectEvidence(index: CorpusIndex, _roots: string[]): Collector {
  const tally = emptyTally(index);
  const calls = new Map<string, string>();
  const gaps: Evidence["gaps"] = [];
  return {
    add(event) {
      if (event.type === "gap") gaps.push({ reason: event.reason });
      if (event.type === "call") calls.set(`${event.actor}\n${event.id}`, JSON.stringify(event.input) ?? "");
      if (event.type !== "result") return;
      const input = calls.get(`${event.actor}\n${event.id}`) ?? "";
      calls.delete(`${event.actor}\n${event.id}`);
      let next = -1;
      for (const line of event.text.split("\n")) {
        const text = line.replace(/^(?:[^\s:]+:| *)\d+[\t→:|]/, "").trim();
        const all = index.positions.get(text) ?? [];
        const named = all.filter((at) => input.includes(index.paths[fileOf(index, at)] ?? "\n"));
        const at = index.lines[next]?.trim() === text ? next : all.length === 1 ? all[0] : named[0];
        if (at === undefined) continue;
        tally.seen[at] = 1;
        next = at + 1;
      }
    },
    finish: () => ({ files: evidenceByFile(index, tally), gaps }),
  };
}
