import { type Fields, fieldsOf, isRecord, itemsOf, stringOf } from "../../input/json.ts";
import { appendText, type Protocol, sumUsage, type UsageFields } from "../protocol.ts";

const USAGE: UsageFields = {
  input: ["promptTokenCount", "toolUsePromptTokenCount"],
  output: ["candidatesTokenCount", "thoughtsTokenCount"],
  cached: ["cachedContentTokenCount"],
};

/** Google's Gemini API. Code Assist wraps the same bodies in `request` and `response`. */
export const gemini: Protocol = {
  name: "gemini",
  path: /:(?:streamG|g)enerateContent$/,
  split(body) {
    const { contents, ...settings }: Fields = isRecord(body.request) ? { model: body.model, ...body.request } : body;
    return { history: contents ? [contents].flat() : undefined, settings };
  },
  assemble(events) {
    const chunks = events.map((event) => fieldsOf(event.response ?? event));
    if (!chunks.some((chunk) => chunk.candidates ?? chunk.usageMetadata ?? chunk.promptFeedback)) return undefined;
    const candidates = chunks.flatMap((chunk) => itemsOf(chunk.candidates)).filter(({ index }) => !index);
    const parts = joinTexts(candidates.flatMap(({ content }) => itemsOf(fieldsOf(content).parts)));
    const isGrounded = candidates.some((candidate) =>
      [candidate.groundingMetadata, candidate.urlContextMetadata].some((used) => Object.keys(fieldsOf(used)).length),
    );
    const usage = chunks.findLast(({ usageMetadata }) => fieldsOf(usageMetadata).promptTokenCount)?.usageMetadata;
    const blocked = chunks.map(({ promptFeedback }) => fieldsOf(promptFeedback).blockReason).find(Boolean);
    return {
      model: stringOf(chunks.find(({ modelVersion }) => modelVersion)?.modelVersion),
      tokens: sumUsage(usage, USAGE),
      output: parts.length > 0 ? [{ role: "model", parts, ...(isGrounded && { isGrounded }) }] : [],
      error: blocked && `The prompt was blocked (${blocked}).`,
    };
  },
};

function joinTexts(pieces: Fields[]): Fields[] {
  const parts: Fields[] = [];
  for (const piece of pieces) {
    const last = parts.at(-1);
    if (last && "text" in last && "text" in piece && last.thought === piece.thought)
      appendText(last, "text", piece.text);
    else parts.push({ ...piece });
  }
  return parts;
}
