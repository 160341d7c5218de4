/** A quoted string in JSON, Python or JavaScript. */
export interface Literal {
  text: string;
  /** The text between it and the previous value, keys included. */
  before: string;
}

const ESCAPED_LETTERS: Record<string, string> = { n: "\n", r: "\r", t: "\t", f: "\f", b: "\b", v: "\v" };

/** The strings in some text, unescaped. Output may be cut inside a string, so either quote may be missing. */
export function findLiterals(line: string): Literal[] {
  const literals: Literal[] = [];
  const opening = /["'`]|\\[nrt"]/g;
  let last = 0;
  for (let match = opening.exec(line); match; match = opening.exec(line)) {
    const isCut = match[0].length > 1;
    const quote = isCut ? '"' : match[0];
    const start = isCut ? last : match.index + 1;
    let end = isCut ? match.index : start;
    while (end < line.length && line[end] !== quote) end += line[end] === "\\" ? 2 : 1;
    opening.lastIndex = end + 1;
    if (line[end + 1] === ":" && !isCut) continue;
    literals.push({ text: undoEscapes(line.slice(start, end)), before: isCut ? "" : line.slice(last, match.index) });
    last = end + 1;
  }
  return literals;
}

function undoEscapes(text: string): string {
  return text.replace(/(?:\\x[\da-f]{2})+|\\u[\da-fA-F]{4}|\\./g, (sequence) => {
    if (sequence.length === 2) return ESCAPED_LETTERS[sequence.slice(1)] ?? sequence.slice(1);
    if (sequence[1] === "u") return String.fromCharCode(Number.parseInt(sequence.slice(2), 16));
    const bytes = Buffer.from(sequence.replaceAll("\\x", ""), "hex");
    return bytes.toString().includes("\uFFFD") ? bytes.toString("latin1") : bytes.toString();
  });
}
