import type { Call, Event, Gap, Result } from "../transcript/event.ts";
import type { CorpusIndex } from "./corpus.ts";
import { creditRows } from "./credit.ts";
import { isNamed, type Origin, originOf } from "./origin.ts";
import { locate, rootOf, type Site } from "./paths.ts";
import { placeRows } from "./place.ts";
import { creditPlainRead, creditPlainSearch } from "./plain.ts";
import { rowsOf } from "./rows.ts";
import { emptyTally, evidenceByFile } from "./tally.ts";
import type { Evidence } from "./types.ts";

export { type CorpusIndex, indexCorpus } from "./corpus.ts";

export interface Collector {
  add(event: Event): void;
  finish(): Evidence;
}

/** Memory does not grow with the log: past these, the oldest entry goes, and further gaps are told as one. */
const MAX_REMEMBERED = 2000;
const MAX_GAPS = 200;

/** Folds the events of one transcript into the lines that it shows. `roots` are where the workspace lay. */
export function collectEvidence(index: CorpusIndex, roots: string[]): Collector {
  const tally = emptyTally(index);
  const site: Site = { index, roots: roots.map(rootOf), cwd: "" };
  const calls = new Map<string, Call>();
  /** By actor, the folder of a shell that lasts from call to call. */
  const shells = new Map<string, string>();
  const gaps = new Map<string, Set<string> | undefined>();
  let answered: Call | undefined;

  function originFor({ actor, id }: { actor: string; id: string }): Origin {
    const known =
      calls.get(`${actor}\n${id}`) ?? (answered?.id === id && answered.actor === actor ? answered : undefined);
    const call = known ?? { type: "call", actor, id, name: "", input: "" };
    calls.delete(`${actor}\n${id}`);
    answered = call;
    const cwd = call.cwd === undefined ? (shells.get(actor) ?? site.cwd) : locate(site, call.cwd);
    const origin = originOf(call, { ...site, cwd });
    // Claude Code keeps a `cd` within the workspace, and undoes any other.
    if (call.name === "Bash") remember(shells, actor, index.byFolder.has(origin.site.cwd) ? origin.site.cwd : site.cwd);
    return origin;
  }

  function addResult(result: Result): void {
    const origin = originFor(result);
    const hasSource = origin.folders.length > 0 || [...origin.files.keys()].some((file) => file < index.scopeSize);
    if (origin.closed && !hasSource) return;
    if (creditPlainRead(tally, result.text, origin) || creditPlainSearch(tally, result.text, origin)) return;
    const rows = rowsOf(result.text, origin);
    placeRows(rows, origin);
    creditRows(tally, rows, origin, result.isError);
  }

  function addGap(gap: Gap): void {
    const origin = gap.call && originFor(gap.call);
    const reason = gaps.size < MAX_GAPS || gaps.has(gap.reason) ? gap.reason : "More parts of the log are missing.";
    const files = origin?.closed ? (gaps.has(reason) ? gaps.get(reason) : new Set<string>()) : undefined;
    for (let file = 0; origin && files && file < index.scopeSize; file++) {
      if (isNamed(origin, file)) files.add(index.paths[file] ?? "");
    }
    gaps.set(reason, files);
  }

  return {
    add(event) {
      if (event.type === "call") remember(calls, `${event.actor}\n${event.id}`, event);
      else if (event.type === "result") addResult(event);
      else if (event.type === "gap") addGap(event);
      else if (event.type === "session" && event.cwd !== undefined) {
        const cwd = locate(site, event.cwd);
        if (index.byFolder.has(cwd)) site.cwd = cwd;
        else if (site.roots.length <= roots.length) site.roots.push(rootOf(event.cwd));
      }
    },
    finish: () => ({
      files: evidenceByFile(index, tally),
      gaps: [...gaps].map(([reason, files]) => (files ? { reason, files: [...files] } : { reason })),
    }),
  };
}

function remember<T>(map: Map<string, T>, key: string, value: T): void {
  map.set(key, value);
  if (map.size > MAX_REMEMBERED) map.delete(map.keys().next().value ?? "");
}
