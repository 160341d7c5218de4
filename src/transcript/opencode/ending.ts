import { type Fields, fieldsOf, stringOf } from "../../input/json.ts";
import type { End, Failure } from "../event.ts";
import { classifyFailure, failureInNotice } from "../failure.ts";

/** How one log ends, as far as it has been read. There is no closing record, so the last step tells. */
export interface Ending {
  texts: string[];
  /** The last step ran to its end and called no tool. */
  finished: boolean;
  called?: boolean;
  failure?: Failure;
}

export const UNFINISHED: Ending = { texts: [], finished: false };

const CUT_SHORT: Failure = { cause: "process", message: "opencode's output ends before the agent's final message." };

export function afterPart(ending: Ending, part: Fields): Ending {
  switch (part.type) {
    case "step-start":
      return UNFINISHED;
    case "text":
      return { ...ending, texts: [...ending.texts, stringOf(part.text) ?? ""] };
    case "tool":
      if (part.tool !== "StructuredOutput") return { ...ending, called: true, finished: false };
      return { texts: [JSON.stringify(fieldsOf(part.state).input) ?? ""], finished: true };
    case "step-finish":
      return { ...ending, finished: !ending.called && part.reason !== "error" };
    default:
      return ending;
  }
}

export function afterError(error: unknown): Ending {
  // opencode 2 gives `type` for `name`, and has no `data`.
  const { type, name = type, data = error } = fieldsOf(error);
  const { message, status, statusCode = status } = fieldsOf(data);
  const text = stringOf(message) || stringOf(name) || stringOf(error) || "opencode reported an error.";
  if (name === "ProviderAuthError" || name === "provider.auth")
    return { ...UNFINISHED, failure: { ...classifyFailure(text), cause: "auth" } };
  if (name === "MessageAbortedError" || name === "aborted")
    return { ...UNFINISHED, failure: { cause: "process", message: text } };
  return { ...UNFINISHED, failure: classifyFailure(text, statusCode) };
}

/** From the first of a session's logs that reaches an end. */
export function toEndEvent(endings: Ending[]): End {
  const ending = endings.find(({ finished, failure }) => finished || failure);
  const text = ending?.texts.filter(Boolean).join("\n") ?? "";
  const failure = ending ? (ending.failure ?? failureInNotice(text)) : CUT_SHORT;
  return failure ? { type: "end", finalMessage: "", failure } : { type: "end", finalMessage: text };
}
