import fs from "node:fs";
import type { TraceEvent } from "../../trace.ts";

type WithoutAttribution<T> = T extends unknown ? Omit<T, "inTarget" | "at"> : never;
export type EventBody = WithoutAttribution<TraceEvent>;
export type Attribution = Pick<TraceEvent, "inTarget" | "at">;

const MAX_TEXT = 65_536;
const MAX_CALLS = 200;
const MAX_BYTES = 8 * 2 ** 20;
/** Counted for each type of event, inside and outside the target, so that a flood of one kind hides no other. */
const MAX_EVENTS = 500;
const OUTSIDE: Attribution = { inTarget: false };

// Saved before the traced code can replace them.
const { writeSync } = fs;
const { stringify } = JSON;
const { keys } = Object;
const { isArray } = Array;
const toBytes = Buffer.from.bind(Buffer) as (text: string) => Buffer;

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

export function emit(event: EventBody, where: Attribution = OUTSIDE): void {
  const kind = `${event.type} ${where.inTarget}`;
  const count = (counts[kind] ?? 0) + 1;
  counts[kind] = count;
  const isFrame = event.type === "call" || event.type === "return" || event.type === "exception";
  const isStatus = event.type === "done" || event.type === "tamper" || event.type === "lines";
  // Calls are limited by `hasRoomForCall` instead, so that every recorded call also has its return or exception.
  if (!isFrame && (count > MAX_EVENTS || (written > MAX_BYTES && !isStatus && count > 5))) {
    dropped = true;
    return;
  }
  const line = toBytes(`${seal} ${toJson({ ...event, ...where })}\n`);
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
function toJson(value: unknown): string {
  if (typeof value === "string") return stringify(clip(value));
  if (typeof value !== "object" || value === null) return stringify(value) ?? "null";
  let text = "";
  if (isArray(value)) {
    for (let n = 0; n < value.length; n++) text += `${n ? "," : ""}${toJson(value[n])}`;
    return `[${text}]`;
  }
  const names = keys(value);
  for (let n = 0; n < names.length; n++) {
    const field = (value as Record<string, unknown>)[names[n] as string];
    if (field !== undefined) text += `${text ? "," : ""}${stringify(names[n])}:${toJson(field)}`;
  }
  return `{${text}}`;
}
