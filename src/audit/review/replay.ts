import { statSync } from "node:fs";
import type { FoundTranscript } from "../../transcript/discover.ts";
import type { Event } from "../../transcript/event.ts";

const MAX_BYTES = 24 << 20;

/** The same transcript, but parsed only once however often it is read. One that is too large to hold is read again. */
export function keepEvents(transcript: FoundTranscript): FoundTranscript {
  let kept: Event[] | undefined;
  function* readAndKeep(): Generator<Event> {
    const paths = [transcript.path, ...transcript.companions];
    const fits = paths.reduce((sum, path) => sum + statSync(path).size, 0) <= MAX_BYTES;
    let events: Event[] | undefined = fits ? [] : undefined;
    let size = 0;
    for (const event of transcript.events()) {
      // A compressed log, or one with subagents' logs beside it, holds more than its size says.
      if ("text" in event) size += event.text.length;
      if (size > MAX_BYTES) events = undefined;
      events?.push(event);
      yield event;
    }
    kept = events;
  }
  return { ...transcript, events: () => kept ?? readAndKeep() };
}
