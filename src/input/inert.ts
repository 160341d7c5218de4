/** Controls, line separators, bidi controls, and the invisible characters that no script or emoji needs. */
const HIDDEN = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\u2060\ufeff]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const WORD_JOINER = "&#8288;";

/** One line that cannot move the cursor, change colours or reorder what is around it. */
export function terminalText(text: string): string {
  return text.replace(HIDDEN, escapeCharacter);
}

/** Like `terminalText`, but keeps newlines and tabs. */
export function terminalBlock(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(HIDDEN, (character) =>
      character === "\n" || character === "\t" ? character : escapeCharacter(character),
    );
}

/** One line that GitHub's Markdown shows as written, in a paragraph or a table cell (not in a code span). */
export function markdownText(text: string): string {
  return (
    terminalText(text.replace(/[\t\r\n]+/g, " ").trim())
      .replace(/[\\`*[\]|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&")
      .replaceAll("&", "&amp;")
      .replaceAll("<", "&lt;")
      .replaceAll(">", "&gt;")
      // GitHub finds links, mentions, issue numbers and emoji even when escaped, so an invisible character splits them.
      .replace(/@|(?<!&)#(?=\d)|:(?=\/\/|[\w+-]{1,40}:)|www(?=\.)|\bgh(?=-\d)/gi, `$&${WORD_JOINER}`)
      .replace(/^[#+=-]/, "\\$&")
      .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2")
  );
}

type CsvValue = string | number | boolean | null | undefined;

export function csvLine(values: readonly CsvValue[]): string {
  return `${values.map(csvCell).join(",")}\n`;
}

/**
 * An RFC 4180 field, with controls escaped as by `terminalBlock`. Text that a spreadsheet would run as a formula gets a
 * leading apostrophe.
 */
export function csvCell(value: CsvValue): string {
  if (typeof value !== "string") return String(value ?? "");
  const shown = terminalBlock(value);
  const text = /^(?:[\t\n]|\s*[=+\-@＝＋－＠])/.test(shown) ? `'${shown}` : shown;
  // Some locales split on semicolons or tabs, which would start a new cell in the middle of the text.
  return /[",;\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function escapeCharacter(character: string): string {
  const code = character.charCodeAt(0);
  const hex = code.toString(16);
  return SHORT_ESCAPES[character] ?? (code < 256 ? `\\x${hex.padStart(2, "0")}` : `\\u${hex.padStart(4, "0")}`);
}
