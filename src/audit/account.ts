import { statSync } from "node:fs";
import type { Ruling } from "../claim/judge.ts";
import { fieldsOf, stringOf } from "../input/json.ts";
import type { Call, Transcript } from "../transcript/event.ts";
import { collectOutline, type Outline } from "../transcript/outline.ts";
import { asksForReview } from "./subject.ts";

/** What a log tells with no workspace at hand. */
export interface Account extends Outline {
  /** In milliseconds: when the session began, or else when its log was last written. */
  time: number;
  /** The user's last request for a review, or else their last message. */
  request?: string;
  latest?: string;
  /** Paths as the calls wrote them: of the files that tools changed, and of some that a read tool showed. */
  edited: string[];
  opened: string[];
  /** A judge's reading of the final message, once one has been asked. */
  ruling?: Ruling;
}

const MAX_REQUEST = 20_000;
const MAX_OPENED = 50;
const MAX_PENDING = 2000;
const EDITS = /^(?:(?:multi|notebook)?_?edit|write|replace|create)(?:_file)?$/i;
const READS = /^read(?:_file)?$/i;
const PATCHED = /\*\*\* (?:(?:Add|Update) File|Move to): (.{1,1000}?)(?=\n|\\+n|$)/g;
const NOT_THE_USER =
  /^\s*(?:Stop hook feedback:|<(?:task-notification|environment_context|system-reminder)>|# AGENTS\.md)/;

export function accountOf(transcript: Transcript): Account {
  const outline = collectOutline();
  const pending = new Map<string, { paths: string[]; into: Set<string> }>();
  const [edited, opened] = [new Set<string>(), new Set<string>()];
  let started = Number.NaN;
  let [request, latest]: (string | undefined)[] = [];
  for (const event of transcript.events()) {
    outline.add(event);
    if (event.type === "session" && Number.isNaN(started)) started = Date.parse(event.startedAt ?? "");
    else if (event.type === "message" && event.role === "user" && event.actor === "") {
      if (NOT_THE_USER.test(event.text)) continue;
      latest = event.text.slice(0, MAX_REQUEST);
      if (asksForReview(latest)) request = latest;
    } else if (event.type === "call" && pending.size < MAX_PENDING) {
      const isRead = READS.test(event.name);
      const paths = isRead ? (opened.size < MAX_OPENED ? pathOf(event) : []) : editsOf(event);
      if (paths.length > 0) pending.set(`${event.actor}\n${event.id}`, { paths, into: isRead ? opened : edited });
    } else if (event.type === "result") {
      const call = pending.get(`${event.actor}\n${event.id}`);
      pending.delete(`${event.actor}\n${event.id}`);
      if (call && !event.isError) for (const path of call.paths) call.into.add(path);
    }
  }
  // An edit with no result in the log may still have been made.
  for (const { paths, into } of pending.values()) if (into === edited) for (const path of paths) edited.add(path);
  const time = Number.isNaN(started) ? statSync(transcript.path).mtimeMs : started;
  return { ...outline.finish(), time, request: request ?? latest, latest, edited: [...edited], opened: [...opened] };
}

function editsOf(call: Call): string[] {
  if (EDITS.test(call.name)) return pathOf(call);
  const texts = typeof call.input === "string" ? [call.input] : Object.values(fieldsOf(call.input)).flat();
  return texts.flatMap((text) => [...(stringOf(text) ?? "").matchAll(PATCHED)].map(([, path = ""]) => path.trim()));
}

function pathOf({ input }: Call): string[] {
  const { file_path, filePath, absolute_path, notebook_path, path } = fieldsOf(input);
  const given = stringOf(file_path ?? filePath ?? absolute_path ?? notebook_path ?? path);
  return given ? [given] : [];
}
