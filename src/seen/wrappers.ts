/** What a CLI puts before and after the text of a read. Neither holds any of a file's text. */
const WRAPPERS: [head: RegExp, tail?: RegExp][] = [
  // opencode
  [/^<path>.*<\/path>\n<type>file<\/type>\n<content>\n/, /\n\n\((?:End of file|Showing lines) .*\)\n<\/content>$/],
  [/^<file>\n/, /\n(?:\n\((?:End of file|File has more lines)\b.*\)\n)?<\/file>$/],
  // Codex
  [/^(?:Chunk ID: \w+\n)?Wall time: .*\nProcess exited with code 0\n(?:Original token count: \d+\n)?Output:\n/],
  [/^Exit code: 0\nWall time: .*\nOutput:\n/],
  // Gemini CLI
  [
    /^\nIMPORTANT: The file content has been truncated\.\nStatus: .*\nAction: .*\n\n--- FILE CONTENT \(truncated\) ---\n/,
  ],
  [/^<untrusted_context>\nOutput: /, /\nProcess Group PGID: \d+\n<\/untrusted_context>$/],
  [/^Output: /, /\nProcess Group PGID: \d+$/],
  // Claude Code
  [/^(?= *\d+[\t→])/, /\n\n<system-reminder>\nWhenever you read a file, .*\n<\/system-reminder>\n?$/],
];
const MAX_TAIL = 600;

/** The text inside a known wrapper, or undefined if it has none. */
export function stripWrapper(text: string): string | undefined {
  for (const [head, tail] of WRAPPERS) {
    const before = head.exec(text)?.[0];
    if (before === undefined) continue;
    const after = tail ? tail.exec(text.slice(-MAX_TAIL))?.[0] : "";
    if (after !== undefined) return text.slice(before.length, text.length - after.length);
  }
  return undefined;
}
