import { join } from "node:path";
import { splitLines } from "../../input/text.ts";
import { type CorpusIndex, collectEvidence, indexCorpus } from "../../seen/index.ts";
import { countLines, linesToRead } from "../../seen/ranges.ts";
import { countRewritten, linesIn, subtractLines } from "../../seen/rewritten.ts";
import type { Corpus, Evidence, ScopeFile } from "../../seen/types.ts";
import type { AttemptRecord } from "../../store/attempt-record.ts";
import { PROMPT } from "../../store/attempts.ts";
import { readIfPresent } from "../../store/file.ts";
import type { Event } from "../../transcript/event.ts";
import { wireLog } from "../../transcript/wire/reader.ts";
import { createKeyDetector } from "./leak.ts";
import { compareWithOwnLog } from "./own-log.ts";
import type { Key } from "./types.ts";

export interface ShownInput {
  key: Key;
  corpus: Corpus;
  index: CorpusIndex;
  record: AttemptRecord;
  /** The attempt's folder. */
  dir: string;
  /** Absolute paths of the workspace. */
  roots: string[];
  written: { path: string; text: string }[];
}

/** What an attempt's model was shown. */
export interface Shown {
  evidence: Evidence;
  /** In-scope files whose unread lines an edit explains. */
  changed: string[];
  sawKey: boolean;
  notes: string[];
}

export function collectShown(input: ShownInput): { add(event: Event): void; finish(format: string | null): Shown } {
  const { key, corpus, index, record, dir, roots, written } = input;
  const edited = editedFiles(corpus, written);
  const original = collectEvidence(index, roots);
  const afterEdits = edited.length > 0 ? collectEvidence(indexCorpus(withFiles(corpus, edited)), roots) : undefined;
  const showsKey = createKeyDetector(key, corpus);
  let sawKey = false;
  const logNotes: string[] = [];
  return {
    add(event) {
      original.add(event);
      afterEdits?.add(event);
      sawKey ||= showsKey(event);
      if (event.type === "note") logNotes.push(event.text);
    },
    finish(format) {
      // Nothing shows that an imported attempt's agent was given the stored prompt, and the wire shows what was passed on.
      if (!record.source && format !== wireLog.format) {
        original.addPrompt(readIfPresent(join(dir, PROMPT))?.toString() ?? "");
      }
      const evidence = original.finish();
      const notes = [...logNotes, ...compareWithOwnLog(input, format, evidence)];
      const ofEdits = afterEdits?.finish().files;
      const seenEdits = new Map(edited.map((file) => [file.path, linesIn(file, ofEdits?.get(file.path)?.seen ?? [])]));
      return { ...limitExcuses(corpus, evidence, seenEdits, key.readThreshold), sawKey, notes };
    },
  };
}

function editedFiles(corpus: Corpus, written: { path: string; text: string }[]): ScopeFile[] {
  if (written.length === 0) return [];
  const scope = new Set(corpus.scope.map(({ path }) => path));
  return written.filter(({ path }) => scope.has(path)).map(({ path, text }) => ({ path, lines: splitLines(text) }));
}

function withFiles(corpus: Corpus, files: ScopeFile[]): Corpus {
  const byPath = new Map(files.map((file) => [file.path, file]));
  return { ...corpus, scope: corpus.scope.map((file) => byPath.get(file.path) ?? file) };
}

/**
 * The files that the agent got are known, so a file that was shown in another form was changed by the agent. That
 * excuses only the lines which can be recognised in what was shown. Otherwise overwriting files would hide a bluff.
 * `seenEdits` holds, by path, the seen lines of the files as the agent left them.
 */
function limitExcuses(
  corpus: Corpus,
  evidence: Evidence,
  seenEdits: Map<string, string[]>,
  threshold: number,
): Pick<Shown, "evidence" | "changed"> {
  const files = new Map(evidence.files);
  const changed: string[] = [];
  for (const file of corpus.scope) {
    const { seen = [], count = 0, foreign = 0, foreignLines = [], removed } = files.get(file.path) ?? {};
    const edits = seenEdits.get(file.path);
    if (foreign === 0 && !edits) continue;
    const rewritten = Math.max(
      countRewritten(file, seen, foreignLines),
      countRewritten(file, seen, subtractLines(edits ?? [], linesIn(file, seen))),
    );
    files.set(file.path, { seen, count, foreign: Math.min(foreign, rewritten), removed });
    if (rewritten > 0 && (countLines(file, seen) + rewritten) / linesToRead(file).length >= threshold)
      changed.push(file.path);
  }
  return { evidence: { ...evidence, files }, changed };
}
