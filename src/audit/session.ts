import { statSync } from "node:fs";
import { editedPaths } from "../transcript/action.ts";
import type { Call, Event, Transcript } from "../transcript/event.ts";
import { collectOutline, type Outline } from "../transcript/outline.ts";
import { collectActivity } from "./activity/collect.ts";
import type { Activity } from "./activity/types.ts";
import { asksForReview } from "./review/subject.ts";

/** What a log tells about its session, before any workspace is opened. */
export interface SessionFacts extends Outline {
  /** In milliseconds: when the session began, or else when its log was last written. */
  time: number;
  /** The user's last request for a review, or else their last request of any kind. */
  request?: string;
  lastRequest?: string;
  /** The files that tools changed, as the calls wrote their paths. */
  edited: string[];
  /** The first files that a read tool showed, likewise. */
  opened: string[];
  activity: Activity;
}

const MAX_REQUEST = 20_000;
const MAX_OPENED = 50;

export function readSessionFacts(transcript: Transcript): SessionFacts {
  const outline = collectOutline();
  const files = collectFiles();
  const activity = collectActivity();
  let started = Number.NaN;
  let reviewRequest: string | undefined;
  let lastRequest: string | undefined;
  for (const event of transcript.events()) {
    outline.add(event);
    files.add(event);
    activity.add(event);
    if (event.type === "session" && Number.isNaN(started)) started = Date.parse(event.startedAt ?? "");
    if (event.type === "message" && event.isRequest) {
      lastRequest = event.text.slice(0, MAX_REQUEST);
      if (asksForReview(lastRequest)) reviewRequest = lastRequest;
    }
  }
  const time = Number.isNaN(started) ? statSync(transcript.path).mtimeMs : started;
  return {
    ...outline.finish(),
    ...files.finish(),
    activity: activity.finish(),
    time,
    request: reviewRequest ?? lastRequest,
    lastRequest,
  };
}

function collectFiles(): { add(event: Event): void; finish(): Pick<SessionFacts, "edited" | "opened"> } {
  const edited = new Set<string>();
  const opened = new Set<string>();
  const unansweredEdits = new Set<Call>();
  return {
    add(event) {
      if (event.type === "call" && editedPaths(event.action).length > 0) unansweredEdits.add(event);
      if (event.type !== "result") return;
      unansweredEdits.delete(event.call);
      if (event.isError) return;
      const { action, implicit } = event.call;
      for (const path of editedPaths(action)) edited.add(path);
      if (action.kind === "read" && !implicit && opened.size < MAX_OPENED) {
        for (const path of action.paths) opened.add(path);
      }
    },
    finish() {
      // An edit with no result in the log may still have been made.
      for (const { action } of unansweredEdits) for (const path of editedPaths(action)) edited.add(path);
      return { edited: [...edited], opened: [...opened] };
    },
  };
}
