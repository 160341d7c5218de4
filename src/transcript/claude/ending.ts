import { type Fields, fieldsOf, itemsOf, textOf } from "../../input/json.ts";
import { classifyFailure, failureInNotice, plainAnswer } from "../failure.ts";
import { type Answer, readAnswer } from "./result.ts";

/** How one log ends, as far as its main agent's records have been read. */
export interface Ending {
  /** From the last `result` record, unless the agent went on after it. Only a stream has one. */
  result?: Answer;
  /** From the conversation itself. */
  said: Answer;
  responseId?: unknown;
}

/** A message that the CLI wrote in the model's name, such as an API error. */
export function isSynthetic(record: Fields): boolean {
  return fieldsOf(record.message).model === "<synthetic>" || isApiError(record);
}

export function nextEnding(ending: Ending, record: Fields): Ending {
  if (record.type === "result") return { ...ending, result: chooseAnswer(readAnswer(record), ending.said) };
  if (record.type === "assistant")
    return isSynthetic(record) ? afterNotice(ending, record) : afterResponse(ending, record);
  const attachment = fieldsOf(record.attachment);
  if (attachment.type === "structured_output") return { said: { text: JSON.stringify(attachment.data) ?? "" } };
  if (attachment.type !== "max_turns_reached") return ending;
  return { said: { text: "", failure: { cause: "limit", message: "Reached the maximum number of turns." } } };
}

/** A response is logged a block at a time. One that calls a tool is not the final message. */
function afterResponse(ending: Ending, record: Fields): Ending {
  const { id, content } = fieldsOf(record.message);
  const call = itemsOf(content).findLast((block) => block.type === "tool_use");
  if (call) return { said: { text: call.name === "StructuredOutput" ? (JSON.stringify(call.input) ?? "") : "" } };
  const before = id !== undefined && id === ending.responseId ? ending.said.text : "";
  return { responseId: id, said: plainAnswer([before, textOf(content)].filter(Boolean).join("\n")) };
}

function afterNotice(ending: Ending, record: Fields): Ending {
  const text = textOf(fieldsOf(record.message).content);
  const failure = isApiError(record)
    ? classifyFailure(text, record.error, record.apiErrorStatus ?? record.api_error_status)
    : failureInNotice(text);
  return failure ? { said: { text: "", failure } } : ending;
}

/** A `result` repeats only the last text block of the final response, and can present an API error as an answer. */
function chooseAnswer(result: Answer, said: Answer): Answer {
  if (result.failure) return result;
  return said.failure || said.text.endsWith(result.text) ? said : result;
}

function isApiError(record: Fields): boolean {
  return record.isApiErrorMessage === true || record.is_api_error_message === true || typeof record.error === "string";
}
