import type { Fields } from "../input/json.ts";
import { claudeEnvelope } from "./claude/result.ts";
import type { Failure } from "./event.ts";
import { plainAnswer } from "./failure.ts";
import { geminiEnvelope } from "./gemini/result.ts";
import { parseDocument } from "./records.ts";
import type { Tokens } from "./tokens.ts";

export interface Unwrapped {
  text: string;
  failure?: Failure;
  usage?: Tokens;
}

const envelopes: ((document: Fields) => Unwrapped | undefined)[] = [claudeEnvelope, geminiEnvelope];

/** The final message in output that is no transcript: plain text, or a CLI's one-object JSON envelope around it. */
export function unwrapMessage(text: string): Unwrapped {
  const document = parseDocument(text);
  for (const unwrap of envelopes) {
    const unwrapped = document && unwrap(document);
    if (unwrapped) return unwrapped;
  }
  return plainAnswer(text);
}
