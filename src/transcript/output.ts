import type { Event } from "./event.ts";
import { keepIfShowsWork, openTranscript } from "./index.ts";
import { type Output, summarizeOutput } from "./summarize.ts";

export { MAX_MESSAGE_BYTES, type Output } from "./summarize.ts";

/** Reads an agent's raw output in one pass: a transcript, or else a final message in the first file. */
export function readOutput(paths: string[], onEvent?: (event: Event) => void): Output {
  return summarizeOutput(keepIfShowsWork(openTranscript(paths)), paths[0], onEvent);
}
