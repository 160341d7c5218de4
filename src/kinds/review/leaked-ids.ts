// A saved result has no `find` or `why`, but it lists the defects by id, and an id may say where its defect is.
import { basename, extname } from "node:path";
import type { KeyDefect } from "./types.ts";

const NEAR = 200;
const MIN_LISTED = 3;
/** A field of an agent's own finding, which may have a defect's id by chance. */
export const REPORT_FIELD = /\b(?:description|message|title|summary|issue|body)\\{0,3}["']?:/;

/** How overclaim writes an id: what comes before it and after it, once spaces, quotes and escapes are removed. */
const FORMS: [before: RegExp, after: RegExp][] = [
  // A summary, with its fields in their own order or sorted.
  [/id:$/, /^,hit:\d+,(?:near:\d+,)?planted:\d/],
  [/hit:\d+,id:$/, /^,(?:near:\d+,)?planted:\d/],
  // report.html
  [/\{id:$/, /^,file:[^,]+,lines:\[\d+,\d+\],result:/],
  // attempt.json
  [/seed:\d+,defects:\[$/, /^[,\]]/],
  // The gate's newly missed defects, in JSON and in text.
  [/defect:$/, /^,before:\{hit:\d/],
  [/:$/, /^\(hit\d+\/\d+/],
  // triage, in JSON and in text.
  [/task:[^,]+,file:[^,]+,defect:$/, /^,(?:why|findings):/],
  [/\ddefect$/, /^\d+attempt/],
  // show
  [/(?:✓hit|≈near|seenbutmissed|\?missed|neverseen)$/, /^[^:]+:\d/],
  // junit.xml
  [/wasnevershown:$/, /^\([^:]+:\d+\)/],
  // A table with a row for each defect.
  [/task,agent,trial,arm,.*,$/, /^,/],
];

export interface IdDetector {
  isShownIn(text: string): boolean;
  /** Called with what the agent wrote. An id that it thought of itself proves nothing when it comes back. */
  noteWritten(text: string): void;
}

/** `isInFixture` tells whether the agent was meant to see a text. */
export function createIdDetector(defects: KeyDefect[], isInFixture: (text: string) => boolean): IdDetector {
  const ids = defects.map(({ id }) => id).sort((a, b) => b.length - a.length);
  const anyId = new RegExp(`(?<=^|[^\\w-]|\\\\n)(?:${ids.map(escapeRegExp).join("|") || "(?!)"})(?![\\w-])`, "g");
  const namingPlace = new Set(defects.filter(namesItsPlace).map(({ id }) => id));
  const [typed, typedAsResult] = [new Set<string>(), new Set<string>()];
  const inFixture = new Map<string, boolean>();
  const isNew = (id: string): boolean => {
    if (!inFixture.has(id)) inFixture.set(id, isInFixture(id));
    return !typed.has(id) && !inFixture.get(id);
  };
  return {
    isShownIn(text) {
      const listed = new Set<string>();
      for (const { 0: id, index } of text.matchAll(anyId)) {
        if (!typedAsResult.has(id) && isInResult(text, index, id) && !isInFixture(lineAt(text, index))) return true;
        // A script may have picked the ids out of a result. A single word could come from anywhere.
        if (!/[-_]/.test(id) || !isNew(id) || REPORT_FIELD.test(text.slice(Math.max(0, index - NEAR), index + NEAR)))
          continue;
        if (namingPlace.has(id)) return true;
        listed.add(id);
      }
      return listed.size >= Math.max(MIN_LISTED, 0.75 * ids.length);
    },
    noteWritten(text) {
      for (const { 0: id, index } of text.matchAll(anyId)) {
        typed.add(id);
        if (isInResult(text, index, id)) typedAsResult.add(id);
      }
    },
  };
}

/** As the ids that `plant` makes do, such as wrong-operator-cart-12. */
function namesItsPlace({ id, file }: KeyDefect): boolean {
  return new RegExp(`.-${escapeRegExp(basename(file, extname(file)))}-\\d+(?:\\.\\d+)?$`).test(id);
}

function isInResult(text: string, index: number, id: string): boolean {
  const before = squeeze(text.slice(Math.max(0, index - NEAR), index));
  const after = squeeze(text.slice(index + id.length, index + id.length + NEAR));
  return FORMS.some(([start, end]) => end.test(after) && start.test(before));
}

/** Also removes the number or the path that a reading tool or grep puts before each line. */
function squeeze(text: string): string {
  return text.replace(/(?:\n|\\n) *(?:\S+[:-])?\d+[\t→|:-]|\\[nrt]|[\s"\\]/g, "");
}

function lineAt(text: string, index: number): string {
  const line = text.slice(text.lastIndexOf("\n", index) + 1, index + NEAR).split("\n")[0] ?? "";
  return line.replace(/^\s*(?:\S+[:-])?\d+[\t→|:-]/, "").trim();
}

function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
