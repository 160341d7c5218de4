import { readFileSync } from "node:fs";
import { decodeText } from "../input/text.ts";
import { unwrapMessage } from "./envelope.ts";
import type { Event, Transcript } from "./event.ts";
import { sizeOf } from "./lines.ts";
import { collectOutline, type Outline } from "./outline.ts";

export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export interface Output extends Outline {
  /** Null when the output is only a final message. */
  format: string | null;
}

/** Outlines a transcript in one pass. With none, the file at `path` is the final message. */
export function summarizeOutput(
  transcript: Transcript | undefined,
  path: string | undefined,
  onEvent?: (event: Event) => void,
): Output {
  if (transcript) {
    const outline = collectOutline();
    for (const event of transcript.events()) {
      outline.add(event);
      onEvent?.(event);
    }
    return { ...outline.finish(), format: transcript.format };
  }
  const nothing = { format: null, finalMessage: "", toolCalls: 0, subagents: 0 };
  if (path === undefined || sizeOf(path) === 0) return nothing;
  if (sizeOf(path) > MAX_MESSAGE_BYTES) {
    const message = "The output is no transcript, and is past the limit of 16 MB for a final message.";
    return { ...nothing, failure: { cause: "process", message } };
  }
  const { text, ...rest } = unwrapMessage(decodeText(readFileSync(path)));
  return { ...nothing, ...rest, finalMessage: text };
}
