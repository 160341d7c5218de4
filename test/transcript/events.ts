import type { Call, Result } from "../../src/transcript/event.ts";
import { describeCall } from "../../src/transcript/tools/describe.ts";

/** A call as it would be read from a log whose tools can be anything. */
export function callTo(name: string, input: unknown): Call {
  return { type: "call", actor: "", id: "1", ...describeCall(name, input), turn: 1 };
}

export function resultFor(call: Call, text: string, isError = false): Result {
  return { type: "result", actor: call.actor, id: call.id, text, isError, call };
}
