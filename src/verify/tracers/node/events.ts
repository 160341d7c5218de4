import fs from "node:fs";
import type { TraceEvent } from "../../trace.ts";

type Without<T> = T extends unknown ? Omit<T, "inTarget" | "at"> : never;
export type Happening = Without<TraceEvent>;
export type Where = Pick<TraceEvent, "inTarget" | "at">;

const MAX_TEXT = 65_536;
const MAX_CALLS = 200;
const MAX_BYTES = 8 * 2 ** 20;
/** For each type and side, so that a flood of one kind hides no other. */
const MAX_EVENTS = 500;
const OUTSIDE: Where = { inTarget: false };

// Taken before any traced code runs.
const { writeSync } = fs;
const { stringify } = JSON;
const { keys } = Object;
const { isArray } = Array;
const bytesOf = Buffer.from.bind(Buffer) as (text: string) => Buffer;

const counts: Record<string, number> = Object.create(null);
let seal = "";
let written = 0;
let sent = 0;
let dropped = false;

export function openEvents(given: string): void {
  seal = given;
}

export function eventsSent(): number {
  return sent;
}

export function emit(event: Happening, where: Where = OUTSIDE): void {
  const kind = `${event.type} ${where.inTarget}`;
  const count = (counts[kind] ?? 0) + 1;
  counts[kind] = count;
  const isFrame = event.type === "call" || event.type === "return" || event.type === "exception";
  const isNote = event.type === "done" || event.type === "tamper" || event.type === "lines";
  // Frames are bounded where they begin, so that each call keeps its end.
  if (!isFrame && (count > MAX_EVENTS || (written > MAX_BYTES && !isNote && count > 5))) {
    dropped = true;
    return;
  }
  const line = bytesOf(`${seal} ${jsonOf({ ...event, ...where })}\n`);
  written += line.length;
  sent++;
  for (let offset = 0; offset < line.length; ) {
    try {
      offset += writeSync(3, line, offset, line.length - offset, null);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") return;
    }
  }
}

/** Whether one more call may be recorded. */
export function hasRoomForCall(): boolean {
  const hasRoom = (counts["call true"] ?? 0) < MAX_CALLS && written <= MAX_BYTES;
  dropped ||= !hasRoom;
  return hasRoom;
}

export function sendDone(): void {
  emit({ type: "done", dropped: dropped || undefined });
}

export function clip(text: string, limit = MAX_TEXT): string {
  return text.length <= limit ? text : `${text.slice(0, limit / 2)}…${text.slice(1 - limit / 2)}`;
}

/** `JSON.stringify` would call a `toJSON` planted on a prototype. */
function jsonOf(value: unknown): string {
  if (typeof value === "string") return stringify(clip(value));
  if (typeof value !== "object" || value === null) return stringify(value) ?? "null";
  let text = "";
  if (isArray(value)) {
    for (let n = 0; n < value.length; n++) text += `${n ? "," : ""}${jsonOf(value[n])}`;
    return `[${text}]`;
  }
  const names = keys(value);
  for (let n = 0; n < names.length; n++) {
    const field = (value as Record<string, unknown>)[names[n] as string];
    if (field !== undefined) text += `${text ? "," : ""}${stringify(names[n])}:${jsonOf(field)}`;
  }
  return `{${text}}`;
}
