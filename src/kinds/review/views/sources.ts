import { decodeText, splitLines } from "../../../input/text.ts";
import { counted } from "../../../input/words.ts";
import { dataBlock, html, type Markup } from "../../../render/markup.ts";
import type { Blobs } from "../../../store/blobs.ts";
import { readLayout } from "../layout.ts";
import type { FileEntry } from "./page-data.ts";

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

export interface Sources {
  /** Writes the files of a layout that the page still lacks, and returns all of its files by path. */
  addLayout(layout: string, withDefects: Set<string>): Map<string, PageFile>;
  limitNotes(): string[];
}

/** Writes each file's text once, whichever tasks, variants and paths hold it. */
export function openSources(blobs: Blobs, write: (markup: Markup) => void): Sources {
  const texts = new Map<string, { length: number; source: number | null }>();
  const files = new Map<string, PageFile>();
  let latest = { layout: "", files: new Map<string, PageFile>() };
  let [used, leftOut] = [0, 0];

  const addText = (hash: string, room: number) => {
    const known = texts.get(hash);
    if (known) return known;
    const bytes = blobs.get(hash);
    const lines = splitLines(decodeText(bytes));
    const fits = bytes.length <= MAX_FILE_MB * MB && used + bytes.length <= room;
    const text = { length: lines.length, source: fits ? texts.size : null };
    if (fits) {
      used += bytes.length;
      write(dataBlock(html`id="source-${text.source}"`, lines));
    } else leftOut++;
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
    addLayout(layout, withDefects) {
      if (latest.layout === layout) return latest.files;
      const added: FileEntry[] = [];
      const byPath = new Map<string, PageFile>();
      for (const { path, hash } of readLayout(layout, blobs).scope) {
        let file = files.get(hash + path);
        if (!file) {
          const { length, source } = addText(hash, MAX_SOURCE_MB * MB - (withDefects.has(path) ? 0 : RESERVE));
          file = { index: files.size, length };
          files.set(hash + path, file);
          added.push([path, length, source]);
        }
        byPath.set(path, file);
      }
      if (added.length > 0) write(dataBlock(html`data-files`, added));
      latest = { layout, files: byPath };
      return byPath;
    },
  };
}
