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
import { summarizeOutput } from "./summarize.ts";
import { hasRequests, wireLog } from "./wire/reader.ts";
import { addOwnOutput, findWireLog } from "./wire/recorded.ts";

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
  wireLog,
];

/** How much of a file is read to detect its format. The second size is for a log that starts with one huge record. */
const HEAD_BYTES = [64 << 10, 16 << 20];

export const formats: string[] = readers.map((reader) => reader.format);

/**
 * Opens the logs of one attempt, given in any order among other files. Undefined when none is a transcript. A wire log
 * alone tells what the model was shown, unless it is empty and the agent's own log can stand in.
 */
export function openTranscript(paths: string[]): Transcript | undefined {
  const path = findWireLog(paths);
  if (path === undefined) return openOwnLog(paths);
  const others = paths.filter((other) => other !== path);
  const own = keepIfShowsWork(openOwnLog(others));
  if (own && !hasRequests(path)) return own;
  const read = () => {
    const events = wireLog.read(path, []);
    return others.length === 0 ? events : addOwnOutput(events, summarizeOutput(own, others[0]));
  };
  const files = () => [realpathSync(path), ...(own?.files() ?? [])];
  return { format: wireLog.format, path, events: () => linkEvents(read()), files };
}

/** Opens an attempt's logs without its wire log. */
export function openOwnLog(paths: string[]): Transcript | undefined {
  const logs = [...new Set(paths)].map((path) => ({ path, reader: detectReader(path) }));
  return openDetected(logs.filter(({ reader }) => reader && reader !== wireLog));
}

/** A log that shows none of the agent's work counts only as its final message. */
export function keepIfShowsWork(transcript: Transcript | undefined): Transcript | undefined {
  const reader = readers.find(({ format }) => format === transcript?.format);
  return transcript && reader?.isOnlyAnswer?.(transcript.path) ? undefined : transcript;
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
