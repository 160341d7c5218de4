import type { Call, Event, Gap, Result } from "../transcript/event.ts";
import { hidesOnlyWork } from "../transcript/wire/gaps.ts";
import { type CorpusIndex, fileOf } from "./corpus.ts";
import { creditRows } from "./credit.ts";
import { collectDiffLines } from "./diff.ts";
import { undoMarkup } from "./markup.ts";
import { collectNotebooks, isCellListing } from "./notebooks.ts";
import { isNamed, type Origin, promptOrigin, traceOrigin } from "./origin.ts";
import { type CallLocation, locate, normalisePath } from "./paths.ts";
import { placeRows } from "./place.ts";
import { creditPlainRead, creditPlainSearch } from "./plain.ts";
import { readRows } from "./rows.ts";
import { collectFileEvidence, emptyTally } from "./tally.ts";
import { collectTypedLines } from "./typed.ts";
import type { Evidence } from "./types.ts";

export { type CorpusIndex, indexCorpus } from "./corpus.ts";

export interface Collector {
  add(event: Event): void;
  /** For a prompt that the model is known to have got, but that the log may lack. */
  addPrompt(text: string): void;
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
  const notebooks = collectNotebooks(index, tally);
  const diff = collectDiffLines(index, tally);
  const typed = collectTypedLines(index);
  /** The user's messages that the model has not answered yet, and so may never have got. */
  const unanswered: string[] = [];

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
    diff?.add(result.text, result.call);
    const hasSource = origin.folders.length > 0 || [...origin.files.keys()].some((file) => file < index.scopeSize);
    const { call, isError, isSent } = result;
    if (isSent && origin.onlyFromNamed && call.action.kind !== "shell") addUnaskedFiles(result.text, origin);
    if (origin.onlyFromNamed && !hasSource) return;
    const isTemplated = call.action.kind === "other" && (isSent || call.implicit);
    const text = isTemplated ? undoMarkup(result.text, index) : result.text;
    notebooks?.add(text, origin);
    if (isCellListing(text, origin)) return;
    if (creditPlainRead(tally, text, origin) || creditPlainSearch(tally, text, origin)) return;
    const rows = readRows(text, origin);
    placeRows(rows, origin);
    if (!typed.isEcho(rows, call, origin)) creditRows(tally, rows, origin, isError);
  }

  /** An agent's own tool may return more than its name suggests. Such a file counts where a header names it. */
  function addUnaskedFiles(text: string, asked: Origin): void {
    const origin = promptOrigin(site);
    const rows = readRows(text, origin);
    const isUnasked = (file: number | undefined) => file !== undefined && !isNamed(asked, file);
    if (!rows.some(({ sameText, headerFile }) => sameText && isUnasked(headerFile))) return;
    placeRows(rows, origin);
    for (const { at, headerFile } of rows) {
      if (at >= 0 && fileOf(index, at) === headerFile && isUnasked(headerFile)) tally.seen[at] = 1;
    }
  }

  function addPrompt(text: string): void {
    const origin = promptOrigin(site);
    diff?.add(text);
    notebooks?.add(text, origin);
    const rows = readRows(undoMarkup(text, index), origin);
    placeRows(rows, origin);
    creditRows(tally, rows, origin, false);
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
      if (unanswered.length > 0 && isByMainModel(event)) for (const text of unanswered.splice(0)) addPrompt(text);
      if (event.type === "result") addResult(event);
      else if (event.type === "call") typed.add(event);
      else if (event.type === "message" && event.isSent) addPrompt(event.text);
      // A subagent's prompt is no request: the agent wrote it.
      else if (event.type === "message" && event.isRequest) unanswered.push(event.text);
      else if (event.type === "gap" && !hidesOnlyWork(event)) addGap(event);
      else if (event.type === "session" && event.cwd !== undefined) {
        const cwd = locate(site, event.cwd);
        if (index.byFolder.has(cwd)) site.cwd = cwd;
        else if (site.roots.length <= roots.length) site.roots.push(normalisePath(event.cwd));
      }
    },
    addPrompt,
    finish() {
      notebooks?.finish();
      return {
        files: collectFileEvidence(index, tally),
        gaps: [...gaps].map(([reason, files]) => (files ? { reason, files: [...files] } : { reason })),
      };
    },
  };
}

function isByMainModel(event: Event): boolean {
  if (event.type === "call") return event.actor === "" && !event.implicit;
  return event.type === "message" && event.actor === "" && event.role === "agent";
}
