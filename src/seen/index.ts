import type { Call, Event, Gap, Result } from "../transcript/event.ts";
import type { CorpusIndex } from "./corpus.ts";
import { creditRows } from "./credit.ts";
import { isNamed, type Origin, traceOrigin } from "./origin.ts";
import { type CallLocation, locate, normalisePath } from "./paths.ts";
import { placeRows } from "./place.ts";
import { creditPlainRead, creditPlainSearch } from "./plain.ts";
import { readRows } from "./rows.ts";
import { collectFileEvidence, emptyTally } from "./tally.ts";
import type { Evidence } from "./types.ts";

export { type CorpusIndex, indexCorpus } from "./corpus.ts";

export interface Collector {
  add(event: Event): void;
  finish(): Evidence;
}

/** Gaps past this many are reported as one, so that memory does not grow with the log. */
const MAX_GAPS = 200;

/** Collects the lines that one transcript shows. `roots` are the paths that the workspace had when the agent ran. */
export function collectEvidence(index: CorpusIndex, roots: string[]): Collector {
  const tally = emptyTally(index);
  const site: CallLocation = { index, roots: roots.map(normalisePath), cwd: "" };
  /** By actor, the current folder of a shell that keeps it between calls. */
  const shells = new Map<string, string>();
  /** By reason, the files that a gap can concern. Undefined when it can concern any. */
  const gaps = new Map<string, Set<string> | undefined>();

  function originFor(call: Call): Origin {
    const { actor, action } = call;
    const cwd = call.cwd === undefined ? (shells.get(actor) ?? site.cwd) : locate(site, call.cwd);
    const origin = traceOrigin(call, { ...site, cwd });
    // Claude Code keeps a `cd` within the workspace, and undoes any other.
    if (action.kind === "shell" && action.keepsFolder) {
      shells.set(actor, index.byFolder.has(origin.site.cwd) ? origin.site.cwd : site.cwd);
    }
    return origin;
  }

  function addResult(result: Result): void {
    const origin = originFor(result.call);
    const hasSource = origin.folders.length > 0 || [...origin.files.keys()].some((file) => file < index.scopeSize);
    if (origin.onlyFromNamed && !hasSource) return;
    if (creditPlainRead(tally, result.text, origin) || creditPlainSearch(tally, result.text, origin)) return;
    const rows = readRows(result.text, origin);
    placeRows(rows, origin);
    creditRows(tally, rows, origin, result.isError);
  }

  function addGap(gap: Gap): void {
    const origin = gap.call && originFor(gap.call);
    const reason = gaps.size < MAX_GAPS || gaps.has(gap.reason) ? gap.reason : "More parts of the log are missing.";
    const files = origin?.onlyFromNamed ? (gaps.has(reason) ? gaps.get(reason) : new Set<string>()) : undefined;
    for (let file = 0; origin && files && file < index.scopeSize; file++) {
      if (isNamed(origin, file)) files.add(index.paths[file] ?? "");
    }
    gaps.set(reason, files);
  }

  return {
    add(event) {
      if (event.type === "result") addResult(event);
      else if (event.type === "gap") addGap(event);
      else if (event.type === "session" && event.cwd !== undefined) {
        const cwd = locate(site, event.cwd);
        if (index.byFolder.has(cwd)) site.cwd = cwd;
        else if (site.roots.length <= roots.length) site.roots.push(normalisePath(event.cwd));
      }
    },
    finish: () => ({
      files: collectFileEvidence(index, tally),
      gaps: [...gaps].map(([reason, files]) => (files ? { reason, files: [...files] } : { reason })),
    }),
  };
}
