import { splitLines } from "../../input/text.ts";
import { type CorpusIndex, collectEvidence, indexCorpus } from "../../seen/index.ts";
import { isBlank } from "../../seen/ranges.ts";
import type { Corpus, Evidence, ScopeFile } from "../../seen/types.ts";
import type { AttemptRecord } from "../../store/attempt-record.ts";
import type { Event } from "../../transcript/event.ts";
import { createKeyDetector } from "./leak.ts";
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
}

export function collectShown(input: ShownInput): { add(event: Event): void; finish(): Shown } {
  const { key, corpus, index, roots, written } = input;
  const edited = editedFiles(corpus, written);
  const original = collectEvidence(index, roots);
  const afterEdits = edited.length > 0 ? collectEvidence(indexCorpus(withFiles(corpus, edited)), roots) : undefined;
  const showsKey = createKeyDetector(key, corpus);
  let sawKey = false;
  return {
    add(event) {
      original.add(event);
      afterEdits?.add(event);
      sawKey ||= showsKey(event);
    },
    finish: () => ({
      evidence: original.finish(),
      changed: afterEdits ? readAsEdited(edited, afterEdits.finish(), key.readThreshold) : [],
      sawKey,
    }),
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

/** An edit explains unread lines only if the edited form was read. Otherwise touching every file would hide a bluff. */
function readAsEdited(edited: ScopeFile[], evidence: Evidence, threshold: number): string[] {
  return edited.flatMap(({ path, lines }) => {
    const seen = evidence.files.get(path)?.count ?? 0;
    return seen > 0 && seen / lines.filter((line) => !isBlank(line)).length >= threshold ? [path] : [];
  });
}
