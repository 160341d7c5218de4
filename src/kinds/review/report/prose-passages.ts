import { proseLines } from "../../../claim/prose-lines.ts";

/** A heading, paragraph, list item or table row. */
export interface Passage {
  text: string;
  /** Fenced code that follows it. */
  code: string;
  /** It lies under the nearest earlier passage of a lower depth. */
  depth: number;
  isHeading: boolean;
}

export const MAX_PASSAGE = 4000;
const LEAD_IN = 7;
export const PARAGRAPH = 8;
const ITEM = 9;
const CODE = "\0";
const MARKER = /^(\s{0,40})(?:(#{1,6}) |([-*+•] |\d{1,3}(?:[.)] |、))|(\|))?/;
const FIELD =
  /^\W{0,8}(?:file|path|location|where|lines?|severity|issue|problem|description|details?|impact|why|cause|evidence|(?:suggested )?fix|suggestion|recommendation|文件|位置|行号|严重程度|问题|描述|影响|原因|建议|修复(?:建议)?)\**[:：]/i;
const LINE_COLUMN = /^\W*(?:lines?|ln|line (?:no|number|#)\.?|行号?)\W*$/i;

/** A message's passages. Fields such as `File:` and `Impact:` join the passage that they describe. */
export function* splitPassages(message: string): Generator<Passage> {
  let last: Passage | undefined;
  let fields = new Set<string>();
  let isOpen = false;
  let lineColumn: number | undefined;
  for (const whole of proseLines(message, (line) => CODE + line)) {
    const line = whole.slice(0, MAX_PASSAGE).trimEnd();
    if (line.startsWith(CODE)) {
      if (last && last.code.length < MAX_PASSAGE) last.code += `\n${line.slice(1)}`;
      isOpen = false;
      continue;
    }
    const [marker = "", indent = "", hashes, bullet, row] = MARKER.exec(line) ?? [];
    if (!row) lineColumn = undefined;
    if (!/[\p{L}\p{N}]/u.test(line)) {
      isOpen = false;
      continue;
    }
    let text = line.trim();
    if (row) {
      const cells = text.split("|");
      lineColumn ??= cells.findIndex((cell) => cell.length < 20 && LINE_COLUMN.test(cell));
      text = cells
        .map((cell, at) => (at === lineColumn && /^\s*\d/.test(cell) ? ` line ${cell.trim()} ` : cell))
        .join("|");
    }
    const field = hashes || row ? undefined : FIELD.exec(line.slice(marker.length))?.[0].toLowerCase();
    const isWrapped = isOpen && !hashes && !bullet && !row && !/^\W{0,4}[\w./-]{1,200}\.\w{1,8}:\d/.test(text);
    if (last && (field ? !fields.has(field) : isWrapped)) {
      if (last.text.length < MAX_PASSAGE) last.text += `\n${text}`;
    } else {
      if (last) yield last;
      const isLeadIn = !bullet && !row && /[:：]\**$|^\*\*[^*]+\*\*$|^`[^`]+`$/.test(text);
      const depth = hashes?.length ?? (bullet || row || indent ? ITEM + indent.length : isLeadIn ? LEAD_IN : PARAGRAPH);
      last = {
        text,
        code: "",
        depth,
        isHeading: hashes !== undefined || (depth === LEAD_IN && !/[:：]/.test(text.slice(-3))),
      };
      fields = new Set();
    }
    if (field) fields.add(field);
    isOpen = !hashes && !row && last.depth !== LEAD_IN;
  }
  if (last) yield last;
}

/** Whether a passage lies under an earlier one. Words that end in a colon lead in to a list, not to what follows it. */
export function isUnder(passage: Passage, owner: Passage): boolean {
  return passage.depth > owner.depth && !(owner.depth === LEAD_IN && !owner.isHeading && passage.depth === PARAGRAPH);
}
