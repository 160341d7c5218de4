import { append, type CorpusIndex, fileOf, nextNonBlank } from "./corpus.ts";
import { type Resolve, stripLabel } from "./labels.ts";
import { isNamed, type Origin } from "./origin.ts";

// Most tools print a UTF-16 file as bytes. Each letter then has a NUL beside it, which Claude Code turns into a space,
// and accents are lost. So such a line is compared by its printable ASCII bytes, which are all that survives.

const PRINTED_AS_BYTES = /(?:[!-~]\0){2}|(?:[A-Za-z] ){5}|\uFFFD{2}/;
const PADDED = /\0|\uFFFD|[!-~] [!-~](?: |$)/;
const PADDING = /\0|\uFFFD{2}|ÿþ|þÿ/g;

/** The positions of a corpus by their printable bytes. Few logs need it, so it is built on first use. */
const byBytesCache = new WeakMap<CorpusIndex, Map<string, number[]>>();

/** The lines of a result, with those that are UTF-16 printed as bytes put back as the corpus has them. */
export function restoreUtf16(lines: string[], origin: Origin, resolve: Resolve): string[] {
  if (!lines.some((line) => PRINTED_AS_BYTES.test(line))) return lines;
  const { index } = origin.site;
  const byBytes = byBytesCache.get(index) ?? indexByBytes(index);
  byBytesCache.set(index, byBytes);
  let expected = -1;
  return lines.map((line) => {
    if (!PADDED.test(line)) return line;
    for (const text of listUnlabelled(line, resolve)) {
      const places = byBytes.get(keepPrintable(text)) ?? [];
      const at = places.includes(expected)
        ? expected
        : (places.find((place) => isNamed(origin, fileOf(index, place))) ?? places[0]);
      if (at === undefined) continue;
      expected = nextNonBlank(index, at, 1);
      return `${line.slice(0, line.length - text.length)}${index.lines[at]}`;
    }
    return /\0[^\0]\0|^\0|\0\s*$/.test(line) ? line.replace(PADDING, "") : line;
  });
}

/** The line itself, then without its first label, then without its second. */
function listUnlabelled(text: string, resolve: Resolve): string[] {
  const once = stripLabel({ text }, resolve);
  const twice = once && stripLabel(once, resolve);
  return [text, once?.text, twice?.text].filter((each) => each !== undefined);
}

function indexByBytes({ lines }: CorpusIndex): Map<string, number[]> {
  const byBytes = new Map<string, number[]>();
  lines.forEach((line, at) => {
    for (const key of new Set(listPrintedForms(line).map(keepPrintable))) if (key !== "") append(byBytes, key, at);
  });
  return byBytes;
}

/** The line's bytes in each order. ASCII differs from its bytes only by NULs. */
function listPrintedForms(line: string): string[] {
  if (!/[^\t -~]/.test(line)) return [line];
  const bytes = Buffer.from(line, "utf16le");
  const orders = [bytes.toString("latin1"), bytes.swap16().toString("latin1")];
  // A character with a byte that is a newline breaks the printed line. The first piece stands for it.
  return orders.map((printed) => printed.split("\n", 1)[0] ?? "");
}

function keepPrintable(text: string): string {
  return text.replace(/[^!-~]+/g, "");
}
