import { endOf, startOf } from "./corpus.ts";
import type { Origin } from "./origin.ts";
import type { Tally } from "./tally.ts";

const NUMBER = / {0,9}\d{1,9}(?:\t|→|[:|] ?)/y;

/**
 * The common case, with no lookup and no copy: the result is one stretch of one named file, and nothing else.
 * Gives false, and credits nothing, for any other result.
 */
export function creditPlainRead(tally: Tally, text: string, origin: Origin): boolean {
  const { index } = origin.site;
  const [entry] = origin.files;
  if (!entry || !origin.verbatim || origin.files.size > 1 || origin.folders.length > 0) return false;
  const [file, { windows }] = entry;
  if ((windows?.length ?? 0) > 1) return false;
  NUMBER.lastIndex = 0;
  const label = NUMBER.exec(text)?.[0];
  const first = label ? Number.parseInt(label, 10) : (windows?.[0]?.[0] ?? 1);
  if (first < 1 || (windows ? first !== windows[0]?.[0] : !label && !origin.orderly)) return false;
  const [start, end] = [startOf(index, file) + first - 1, endOf(index, file)];
  let [at, offset] = [start, 0];
  for (; offset < text.length; at++) {
    NUMBER.lastIndex = offset;
    if (label && !NUMBER.test(text)) return false;
    if (label) offset = NUMBER.lastIndex;
    const line = at < end ? (index.lines[at] ?? "") : "";
    if (!text.startsWith(line, offset)) return false;
    offset += line.length;
    while (text[offset] === " " || text[offset] === "\r" || text[offset] === "\t") offset++;
    if (offset < text.length && text[offset++] !== "\n") return false;
  }
  tally.seen.fill(1, start, Math.min(at, end));
  return true;
}
