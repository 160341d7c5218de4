/** A quoted string in JSON, Python or JavaScript output. */
export interface Literal {
  text: string;
  /** The text between the previous string value and this one, such as an object's key. */
  before: string;
}

const LETTERS: Record<string, string> = { n: "\n", r: "\r", t: "\t", f: "\f", b: "\b", v: "\v" };

/** The strings in a line, unescaped. Output may be truncated inside a string, so either quote may be missing. */
export function literalsOf(line: string): Literal[] {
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
    literals.push({
      text: unescapeLiteral(line.slice(start, end)),
      before: isCut ? "" : line.slice(last, match.index),
    });
    last = end + 1;
  }
  return literals;
}

/** Undoes `cat -A`. */
export function undoCatEscapes(line: string): string {
  const plain = line.replace(/(?:\^M)?\$?$/, "").replace(/(?:M-(?:\^[@-_?]|[ -~]))+/g, (run) => {
    const codes = [...run.matchAll(/M-(?:\^([@-_?])|(.))/g)];
    return Buffer.from(
      codes.map(([, control, char]) => 128 + (control ? control.charCodeAt(0) ^ 64 : (char ?? "").charCodeAt(0))),
    ).toString();
  });
  return plain.replaceAll("^I", "\t");
}

function unescapeLiteral(text: string): string {
  return text.replace(/(?:\\x[\da-f]{2})+|\\u[\da-fA-F]{4}|\\./g, (sequence) => {
    if (sequence.length === 2) return LETTERS[sequence.slice(1)] ?? sequence.slice(1);
    if (sequence[1] === "u") return String.fromCharCode(Number.parseInt(sequence.slice(2), 16));
    const bytes = Buffer.from(sequence.replaceAll("\\x", ""), "hex");
    return bytes.toString().includes("\uFFFD") ? bytes.toString("latin1") : bytes.toString();
  });
}
