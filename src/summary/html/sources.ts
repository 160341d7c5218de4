import { decodeText, splitLines } from "../../input/text.ts";
import type { Layout } from "../../kinds/review/types.ts";
import { dataBlock, html, type Markup } from "../../render/markup.ts";
import type { Blobs } from "../../store/blobs.ts";
import type { FileEntry } from "./data.ts";

export const MAX_FILE_MB = 1;
export const MAX_SOURCE_MB = 16;
const MB = 1024 * 1024;
/** Kept for files with a defect, so that an early task cannot crowd out what matters most in a later one. */
const RESERVE = 4 * MB;

export interface PageFile {
  index: number;
  /** Its lines, blank ones included. */
  length: number;
}

export interface Sources {
  /** The files of a layout by path. Those that the page lacks are written first. */
  filesOf(layout: string, withDefects: Set<string>): Map<string, PageFile>;
  leftOut(): number;
}

/** Writes each file's text once, whichever tasks, variants and paths hold it. */
export function openSources(blobs: Blobs, write: (markup: Markup) => void): Sources {
  const texts = new Map<string, { length: number; source: number | null }>();
  const files = new Map<string, PageFile>();
  let latest = { layout: "", files: new Map<string, PageFile>() };
  let [used, leftOut] = [0, 0];

  const textOf = (hash: string, room: number) => {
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
    leftOut: () => leftOut,
    filesOf(layout, withDefects) {
      if (latest.layout === layout) return latest.files;
      const added: FileEntry[] = [];
      const byPath = new Map<string, PageFile>();
      for (const { path, hash } of (blobs.getJson(layout) as Layout).scope) {
        let file = files.get(hash + path);
        if (!file) {
          const { length, source } = textOf(hash, MAX_SOURCE_MB * MB - (withDefects.has(path) ? 0 : RESERVE));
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
