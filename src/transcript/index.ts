import { realpathSync } from "node:fs";
import { apiLog } from "./api.ts";
import { atif } from "./atif/reader.ts";
import { claudeSession, claudeStream } from "./claude/readers.ts";
import { codexRollout, codexStream } from "./codex/readers.ts";
import { copilotEvents } from "./copilot/reader.ts";
import type { LogEvent, Reader, Transcript } from "./event.ts";
import { geminiSession, geminiStream } from "./gemini/readers.ts";
import { readHead } from "./lines.ts";
import { linkEvents } from "./link.ts";
import { messageList } from "./messages/reader.ts";
import { opencodeExport, opencodeStream } from "./opencode/readers.ts";
import { piSession } from "./pi/reader.ts";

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
  copilotEvents,
  piSession,
  atif,
  messageList,
];

/** How much of a file is read to detect its format. The second size is for a log that starts with one huge record. */
const HEAD_BYTES = [64 << 10, 16 << 20];

export const formats: string[] = readers.map((reader) => reader.format);

/** Opens the logs of one attempt, given in any order among other files. Undefined when none is a transcript. */
export function openTranscript(paths: string[]): Transcript | undefined {
  return openDetected(
    [...new Set(paths)].map((path) => ({ path, reader: detectReader(path) })).filter((log) => log.reader),
  );
}

/** The same, for logs whose formats are known. */
export function openDetected(logs: { path: string; reader?: Reader }[]): Transcript | undefined {
  for (const reader of readers) {
    const own = logs.filter((log) => log.reader === reader).map((log) => log.path);
    const path = (own.length > 1 ? reader.primary?.(own) : undefined) ?? own[0];
    if (path === undefined) continue;
    const companions = logs.map((log) => log.path).filter((other) => other !== path);
    const read = () => reader.read(path, companions);
    return { format: reader.format, path, events: () => linkEvents(read()), files: () => listFiles(read()) };
  }
  return undefined;
}

function listFiles(events: Iterable<LogEvent>): string[] {
  const files = new Set<string>();
  for (const event of events) if (event.type === "file") files.add(realpathSync(event.path));
  return [...files];
}

export function detectReader(path: string): Reader | undefined {
  for (const bytes of HEAD_BYTES) {
    const { text, whole } = readHead(path, bytes);
    const reader = readers.find((candidate) => candidate.detect(text));
    if (reader || whole || (!text.includes('{"') && !/^\s*\{/m.test(text.slice(0, 4096)))) return reader;
  }
  return undefined;
}
