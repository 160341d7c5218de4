import { apiLog } from "./api.ts";
import { atif } from "./atif/reader.ts";
import { claudeSession, claudeStream } from "./claude/readers.ts";
import { codexRollout, codexStream } from "./codex/readers.ts";
import type { Reader, Transcript } from "./event.ts";
import { geminiSession, geminiStream } from "./gemini/readers.ts";
import { readHead } from "./lines.ts";
import { opencodeExport, opencodeStream } from "./opencode/readers.ts";

export { unwrapMessage } from "./envelope.ts";
export { classifyFailure, failureInNotice } from "./failure.ts";
export { collectOutline, type Outline, outlineOf } from "./outline.ts";

/** Of an attempt's logs, the one whose format comes first here is the primary. */
const readers: Reader[] = [
  apiLog,
  claudeStream,
  claudeSession,
  codexStream,
  codexRollout,
  opencodeStream,
  opencodeExport,
  geminiStream,
  geminiSession,
  atif,
];

/** The larger head is for a log that opens with one huge record. */
const HEAD_BYTES = [64 << 10, 16 << 20];

export const formats: string[] = readers.map((reader) => reader.format);

/** Opens the logs of one attempt, given in any order among other files. Undefined when none is a transcript. */
export function openTranscript(paths: string[]): Transcript | undefined {
  const logs = [...new Set(paths)].map((path) => ({ path, reader: readerOf(path) })).filter((log) => log.reader);
  for (const reader of readers) {
    const own = logs.filter((log) => log.reader === reader).map((log) => log.path);
    const path = (own.length > 1 ? reader.primary?.(own) : undefined) ?? own[0];
    if (path === undefined) continue;
    const companions = logs.map((log) => log.path).filter((other) => other !== path);
    return { format: reader.format, path, events: () => reader.read(path, companions) };
  }
  return undefined;
}

export function readerOf(path: string): Reader | undefined {
  for (const bytes of HEAD_BYTES) {
    const { text, whole } = readHead(path, bytes);
    const reader = readers.find((candidate) => candidate.detect(text));
    if (reader || whole || (!text.includes('{"') && !/^\s*\{/m.test(text.slice(0, 4096)))) return reader;
  }
  return undefined;
}
