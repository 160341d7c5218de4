import { type Fields, fieldsOf, stringOf } from "../../input/json.ts";
import type { End } from "../event.ts";
import { classifyFailure, failureInNotice } from "../failure.ts";

export type Ending = Omit<End, "type">;

export const NO_ANSWER: Ending = { finalMessage: "" };

export function answered(text: string): Ending {
  const failure = failureInNotice(text);
  return failure ? { finalMessage: "", failure } : { finalMessage: text };
}

export function failed(error: unknown): Ending {
  const { message, codex_error_info }: Fields = fieldsOf(error);
  const text = stringOf(message ?? error) ?? "Codex ended with an error.";
  return { finalMessage: "", failure: classifyFailure(text, JSON.stringify(codex_error_info)?.replaceAll("_", " ")) };
}
