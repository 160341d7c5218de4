export interface Counts {
  read: number;
  total?: number;
  /** The fields as written, which read back as the same counts. */
  quote: string;
}

const READ = field("(?:files?_?(?:reviewed|read|examined)|reviewed_?files?)(?:_?count)?");
const TOTAL = field("(?:files?_?(?:total|in_?scope)|total_?files?)(?:_?count)?");

/** The last JSON fields in a text that count the files read and the files in all. */
export function countsOf(text: string): Counts | undefined {
  const [read, total] = [READ, TOTAL].map((name) => {
    let last: RegExpExecArray | undefined;
    for (const found of text.matchAll(name)) last = found;
    return last;
  });
  if (!read) return undefined;
  if (!total) return { read: Number(read[2]), quote: read[0] };
  return { read: Number(read[2]), total: Number(total[2]), quote: `${read[0]}, ${total[0]}` };
}

function field(name: string): RegExp {
  return new RegExp(String.raw`["']${name}["']\s{0,20}:\s{0,20}("?)(\d{1,9})\1(?![\w.])`, "gi");
}
