import { readFileSync, statSync } from "node:fs";
import { decodeText } from "../input/text.ts";
import { unwrapMessage } from "./envelope.ts";
import type { Event } from "./event.ts";
import { detectReader, openTranscript } from "./index.ts";
import { collectOutline, type Outline } from "./outline.ts";

export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export interface Output extends Outline {
  /** Null when the output is only a final message. */
  format: string | null;
}

/** Reads an agent's raw output in one pass: a transcript, or else a final message in the first file. */
export function readOutput(paths: string[], onEvent?: (event: Event) => void): Output {
  const transcript = openTranscript(paths);
  if (transcript && !detectReader(transcript.path)?.isOnlyAnswer?.(transcript.path)) {
    const outline = collectOutline();
    for (const event of transcript.events()) {
      outline.add(event);
      onEvent?.(event);
    }
    return { ...outline.finish(), format: transcript.format };
  }
  const nothing = { format: null, finalMessage: "", toolCalls: 0, subagents: 0 };
  const [path] = paths;
  if (path === undefined) return nothing;
  if (statSync(path).size > MAX_MESSAGE_BYTES) {
    const message = "The output is no transcript, and is past the limit of 16 MB for a final message.";
    return { ...nothing, failure: { cause: "process", message } };
  }
  const { text, ...rest } = unwrapMessage(decodeText(readFileSync(path)));
  return { ...nothing, ...rest, finalMessage: text };
}
