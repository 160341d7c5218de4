import { join } from "node:path";
import type { Event } from "../../src/transcript/event.ts";
import { openTranscript } from "../../src/transcript/index.ts";
import { collectOutline } from "../../src/transcript/outline.ts";
import { type Files, scratch } from "../support/project.ts";

export function jsonl(...records: unknown[]): string {
  return records.map((record) => `${typeof record === "string" ? record : JSON.stringify(record)}\n`).join("");
}

/** Saves files, and reads those `given` (by default all) as the logs of one attempt. */
export function readSaved(files: Files, given = Object.keys(files)) {
  const dir = scratch(files);
  return readLogs(given.map((name) => join(dir, name)));
}

export function readLogs(paths: string[]) {
  const transcript = openTranscript(paths);
  if (!transcript) throw new Error(`No transcript among ${paths.join(", ")}`);
  const events = [...transcript.events()];
  const all = <T extends Event["type"]>(type: T) =>
    events.filter((event): event is Extract<Event, { type: T }> => event.type === type);
  const outline = collectOutline();
  for (const event of events) outline.add(event);
  return {
    ...outline.finish(),
    files: transcript.files,
    format: transcript.format,
    events,
    calls: all("call"),
    results: all("result"),
    shown: all("result").map((result) => result.text),
    gaps: all("gap"),
  };
}
