import { setTimeout } from "node:timers/promises";
import { InputError } from "../../input/error.ts";
import type { Event, Gap, Transcript } from "../../transcript/event.ts";
import { openTranscript } from "../../transcript/index.ts";
import { sizeOf } from "../../transcript/lines.ts";
import { isCutRecord } from "../../transcript/records.ts";
import { readSessionFacts, type SessionFacts } from "../session.ts";

const MAX_WAIT_MS = 2000;
const POLL_MS = 25;

/**
 * Reads a session's log once it ends with `message`. Claude Code may start the hook before its last records are on
 * disk, and those may hold the very calls that prove a claim, so a log that still lags is an error.
 */
export async function waitForMessage(
  log: string,
  message: string | undefined,
): Promise<{ transcript: Transcript; facts: SessionFacts }> {
  let isTranscript = false;
  let sizeRead = 0;
  let deadline: number | undefined;
  do {
    const size = sizeOf(log);
    const logged = size === sizeRead ? undefined : openTranscript([log]);
    sizeRead = size;
    if (logged) {
      isTranscript = true;
      const transcript = { ...logged, events: () => endWithMessage(logged, message) };
      const facts = readSessionFacts(transcript);
      if (facts.finalMessage !== "") return { transcript, facts };
    }
    // A long log takes a while to read, which must not use up the wait.
    deadline ??= performance.now() + MAX_WAIT_MS;
    await setTimeout(POLL_MS);
  } while (performance.now() < deadline);
  const cause = isTranscript ? "does not yet end with the final message." : "is missing, or is no transcript.";
  throw new InputError({ file: log, message: cause });
}

/** The log's events, without records cut off after the final message. That is empty if the log ends with anything else. */
function* endWithMessage(transcript: Transcript, message: string | undefined): Generator<Event> {
  /** What the main agent has said since it last called a tool or was spoken to. */
  let said = "";
  let cutOff: Gap[] = [];
  for (const event of transcript.events()) {
    // A subagent's log may be read after its parent's, and a gap in it is still before the message.
    if (event.type === "gap" && said !== "" && isCutRecord(event, transcript.path)) cutOff.push(event);
    else if (event.type === "end") {
      const expected = message ?? event.finalMessage;
      yield { type: "end", finalMessage: removeSpaces(said).endsWith(removeSpaces(expected)) ? expected : "" };
    } else {
      if ((event.type === "message" || isLoggedCall(event)) && "actor" in event && event.actor === "") {
        yield* cutOff;
        cutOff = [];
        said = event.type === "message" && event.role === "agent" ? said + event.text : "";
      }
      yield event;
    }
  }
}

/** A result whose call is not in the log gets a call named "unknown", which may be placed after the final message. */
function isLoggedCall(event: Event): boolean {
  return event.type === "call" && !event.implicit && event.name !== "unknown";
}

/** The log keeps a message's blocks apart, and the hook gets them joined. */
function removeSpaces(text: string): string {
  return text.replace(/\s+/g, "");
}
