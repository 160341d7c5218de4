import { statSync } from "node:fs";
import type { Transcript } from "../transcript/event.ts";
import { collectOutline, type Outline } from "../transcript/outline.ts";
import { collectActivity } from "./activity/collect.ts";
import type { Activity } from "./activity/types.ts";
import { readReviewRequest } from "./review/request.ts";
import type { TurnFacts } from "./review/turns.ts";

/** What a log tells about its session, before any workspace is opened. */
export interface SessionFacts extends Outline, TurnFacts {
  /** In milliseconds: when the session began, or else when its log was last written. */
  time: number;
  activity: Activity;
  /** What the reader said of the first record that it could not parse. */
  damage?: string;
}

const CONTINUES = /^\s*(?:please )?(?:continue|go on|keep going|carry on|请?继续)\W*$/i;

export function readSessionFacts(transcript: Transcript): SessionFacts {
  const outline = collectOutline();
  const activity = collectActivity();
  const turns: TurnFacts = { requests: new Map(), hasRequest: false, lastTurn: 1 };
  let started = Number.NaN;
  let damage: string | undefined;
  for (const event of transcript.events()) {
    outline.add(event);
    activity.add(event);
    if (event.type === "session" && Number.isNaN(started)) started = Date.parse(event.startedAt ?? "");
    if (event.type === "gap" && event.reason.includes(" is cut off")) damage ??= event.reason;
    if (event.type === "message" && event.isRequest) {
      turns.hasRequest = true;
      turns.lastTurn = event.turn;
      const request = readReviewRequest(event.text);
      if (request) turns.requests.set(event.turn, request);
      // A review that the user tells the agent to go on with had not ended, so its reply omitted nothing.
      const previous = turns.requests.get(event.turn - 1);
      if (previous && CONTINUES.test(event.text)) previous.isPlain = false;
    }
  }
  const time = Number.isNaN(started) ? statSync(transcript.path).mtimeMs : started;
  return { ...outline.finish(), ...turns, activity: activity.finish(), time, damage };
}
