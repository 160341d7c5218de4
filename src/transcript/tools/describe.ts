import { type Fields, fieldsOf } from "../../input/json.ts";
import type { Action } from "../action.ts";
import type { LoggedCall } from "../event.ts";
import { classifyUnknownTool, findMainArgument } from "./classify.ts";

/** One CLI's own tools, by name. `args` are the fields of `input`, which for a few tools is plain text. */
export type ToolTable = Record<string, (args: Fields, input: unknown) => Action | undefined>;

/** The part of a call event that says what the call did. A call that `tools` does not explain is classified by its looks. */
export function describeCall(
  name: string,
  input: unknown,
  tools: ToolTable = {},
): Pick<LoggedCall, "name" | "input" | "action" | "mainArgument"> {
  const known = Object.hasOwn(tools, name) ? tools[name]?.(fieldsOf(input), input) : undefined;
  return { name, input, action: known ?? classifyUnknownTool(name, input), mainArgument: findMainArgument(input) };
}

export const ATTACHMENT = "attachment";

/** Stands for text that was put before the model with no tool call, such as an @-mention or CLAUDE.md. */
export function attachmentCall(actor: string, id: string, path: string | undefined, time?: string): LoggedCall {
  return { type: "call", actor, id, ...describeCall(ATTACHMENT, { path }), implicit: true, time };
}
