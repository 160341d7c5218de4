export interface JsonCounts {
  read: number;
  total?: number;
  /** The fields as written, so that reading the quote again gives the same counts. */
  quote: string;
}

const READ = countField("(?:files?_?(?:reviewed|read|examined)|reviewed_?files?)(?:_?count)?");
const TOTAL = countField("(?:files?_?(?:total|in_?scope)|total_?files?)(?:_?count)?");

/** Reads the last fields in a text such as `"filesRead": 12` and `"totalFiles": 40`. */
export function readJsonCounts(text: string): JsonCounts | undefined {
  const [read, total] = [READ, TOTAL].map((name) => {
    let last: RegExpExecArray | undefined;
    for (const found of text.matchAll(name)) last = found;
    return last;
  });
  if (!read) return undefined;
  if (!total) return { read: Number(read[2]), quote: read[0] };
  return { read: Number(read[2]), total: Number(total[2]), quote: `${read[0]}, ${total[0]}` };
}

function countField(name: string): RegExp {
  return new RegExp(String.raw`["']${name}["']\s{0,20}:\s{0,20}("?)(\d{1,9})\1(?![\w.])`, "gi");
}
