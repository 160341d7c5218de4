import { hashOf } from "../../../input/hash.ts";
import { decodeText, splitLines } from "../../../input/text.ts";
import { counted } from "../../../input/words.ts";
import { dataBlock, html, type Markup } from "../../../render/markup.ts";
import type { Blobs } from "../../../store/blobs.ts";
import { readLayout } from "../layout.ts";
import type { FileEntry, ReviewData } from "./page-data.ts";

const MAX_FILE_MB = 1;
const MAX_SOURCE_MB = 16;
const MB = 1024 * 1024;
/** Room that only files with a defect may use, so that an early task cannot crowd out what matters most in a later one. */
const RESERVE = 4 * MB;

export interface PageFile {
  index: number;
  /** Its lines, blank ones included. */
  length: number;
}

export interface PageLayout {
  /** By path. */
  files: Map<string, PageFile>;
  otherChanges?: ReviewData["otherChanges"];
}

export interface Sources {
  /** Writes the files of a layout that the page still lacks. */
  addLayout(layout: string, withDefects: Set<string>): PageLayout;
  limitNotes(): string[];
}

/** Writes each file's text and diff once, whichever tasks, variants and paths hold it. */
export function openSources(blobs: Blobs, write: (markup: Markup) => void): Sources {
  const texts = new Map<string, { length: number; source: number | null }>();
  const files = new Map<string, PageFile>();
  let latest: { hash: string; layout: PageLayout } | undefined;
  let [blocks, used, leftOut] = [0, 0, 0];

  /** The block's number, or null if there is no room for it. */
  const addBlock = (data: unknown, bytes: number, room: number): number | null => {
    if (bytes > MAX_FILE_MB * MB || used + bytes > room) {
      leftOut++;
      return null;
    }
    used += bytes;
    write(dataBlock(html`id="source-${blocks}"`, data));
    return blocks++;
  };

  const addText = (hash: string, room: number) => {
    const known = texts.get(hash);
    if (known) return known;
    const bytes = blobs.get(hash);
    const lines = splitLines(decodeText(bytes));
    const text = { length: lines.length, source: addBlock(lines, bytes.length, room) };
    texts.set(hash, text);
    return text;
  };

  return {
    limitNotes() {
      if (leftOut === 0) return [];
      return [
        `The text of ${counted(leftOut, "file")} is left out: this page holds ${MAX_SOURCE_MB} MB of source, and ${MAX_FILE_MB} MB of one file. Maps and scores cover every file.`,
      ];
    },
    addLayout(layoutHash, withDefects) {
      if (latest?.hash === layoutHash) return latest.layout;
      const { scope, diff } = readLayout(layoutHash, blobs);
      const changes = new Map(diff?.map((change) => [change.path, change]));
      const added: FileEntry[] = [];
      const byPath = new Map<string, PageFile>();
      for (const { path, hash } of scope) {
        const change = changes.get(path);
        const changeText = change ? JSON.stringify(change) : "";
        const id = hash + (change ? hashOf(changeText) : path);
        let file = files.get(id);
        if (!file) {
          const room = MAX_SOURCE_MB * MB - (withDefects.has(path) ? 0 : RESERVE);
          const { length, source } = addText(hash, room);
          file = { index: files.size, length };
          files.set(id, file);
          added.push(
            change ? [path, length, source, addBlock(change, changeText.length, room)] : [path, length, source],
          );
        }
        byPath.set(path, file);
      }
      if (added.length > 0) write(dataBlock(html`data-files`, added));
      const otherChanges = diff?.flatMap(({ path, from, status }) => (byPath.has(path) ? [] : { path, from, status }));
      latest = { hash: layoutHash, layout: { files: byPath, otherChanges } };
      return latest.layout;
    },
  };
}
