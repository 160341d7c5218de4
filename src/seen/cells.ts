import { parseJson } from "../input/json.ts";
import { splitLines } from "../input/text.ts";

/** A line of a notebook cell's source. */
export interface SourceLine {
  text: string;
  /** The offset of the line of the `.ipynb` file that holds it. One such line may hold many. */
  offset: number;
}

/** A string, with the colon that makes it a key, or a bracket. No JSON string spans lines. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}[\]]/g;

/** The source of all the cells of a Jupyter notebook. `JSON.parse` would not tell on which line each string lies. */
export function listSourceLines(lines: string[]): SourceLine[] {
  const source: SourceLine[] = [];
  /** For each open object or list, the key that was read last in it. */
  const keys: string[] = [];
  lines.forEach((line, offset) => {
    for (const [token, literal, colon] of line.matchAll(TOKEN)) {
      if (token === "{" || token === "[") keys.push("");
      else if (literal === undefined) keys.pop();
      else if (colon) keys[keys.length - 1] = literal;
      else if (keys[0] === '"cells"' && keys[2] === '"source"') {
        for (const text of splitLines(String(parseJson(literal) ?? ""))) source.push({ text, offset });
      }
    }
  });
  return source;
}
