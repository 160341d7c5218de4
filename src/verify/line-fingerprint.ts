const WINDOW = 100;
const BASE = 37n;
const END_OF_FILE = "\uffff";

/**
 * A line's `primaryLocationLineHash`, by which GitHub follows an alert from commit to commit. Its upload action warns of
 * any other value than its own: a hash of the next 100 characters but spaces and tabs, and a count of equal hashes.
 */
export function fingerprintLine(source: string, line: number): string {
  const text = source.replace(/\r\n?/g, "\n").replace(/[ \t]/g, "") + END_OF_FILE;
  const windows: string[] = [];
  let start = 0;
  for (const { length } of text.split("\n", line)) {
    windows.push(text.slice(start, start + WINDOW).padEnd(WINDOW, "\0"));
    start += length + 1;
  }
  const own = windows.at(-1) ?? "";
  let hash = 0n;
  for (let at = 0; at < WINDOW; at++) hash = BigInt.asUintN(64, hash * BASE + BigInt(own.charCodeAt(at)));
  return `${hash.toString(16)}:${windows.filter((window) => window === own).length}`;
}
