import { MAX_RECORD_LENGTH } from "./lines.ts";

export interface Row {
  /** Where it starts, from 1. */
  line: number;
  text: string;
}

/**
 * Joins each record that `jq` or an editor spread over many lines back into one, also inside an array.
 * Indentation marks a record's end, so a record that is never closed does not swallow the next.
 */
export function* joinIndented(lines: Iterable<string>): Generator<Row> {
  let open: (Row & { indent: number }) | undefined;
  let inArray = false;
  let line = 0;
  for (const text of lines) {
    line++;
    if (!open && !inArray && text.startsWith('{"')) {
      yield { line, text };
      continue;
    }
    const indent = text.search(/\S/);
    const bare = text.trim();
    if (open) {
      if (indent === -1) continue;
      if (indent > open.indent) {
        if (open.text.length < MAX_RECORD_LENGTH) open.text += bare;
        continue;
      }
      const closes = bare === "}" || bare === "},";
      yield { line: open.line, text: closes ? `${open.text}}` : open.text };
      open = undefined;
      if (closes) continue;
    }
    if (bare === "{" && (indent === 0 || inArray)) open = { line, text: bare, indent };
    else if (indent === 0 && (bare === "[" || bare === "]")) inArray = bare === "[";
    else yield { line, text: inArray && bare.endsWith("},") ? bare.slice(0, -1) : text };
  }
  if (open) yield { line: open.line, text: open.text };
}
