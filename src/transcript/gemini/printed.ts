import { basename } from "node:path";
import { stringOf } from "../../input/json.ts";
import type { Action } from "../action.ts";
import type { LoggedCall } from "../event.ts";
import { readRecords } from "../records.ts";
import { describeCall } from "../tools/describe.ts";
import type { Printed, Support } from "../unconfirmed.ts";
import { GEMINI_TOOLS } from "./tools.ts";

/** Reads the calls in `--output-format stream-json`, which have the same ids as in the session file. */
export function readPrinted(path: string): Printed {
  /** A gateway may use an id again. */
  const calls = new Map<string, Set<string>>();
  let [runs, ends, isDamaged, hasSubagents] = [0, 0, false, false];
  for (const { record, gap } of readRecords(path)) {
    isDamaged ||= gap !== undefined;
    if (record?.type === "init") runs++;
    if (record?.type === "result") ends++;
    if (record?.type !== "tool_use") continue;
    const id = stringOf(record.tool_id) ?? "";
    const { action } = describeCall(stringOf(record.tool_name) ?? "unknown", record.parameters, GEMINI_TOOLS);
    calls.set(id, (calls.get(id) ?? new Set()).add(describeTarget(action)));
    // In older versions, each subagent is a tool with a name of its own.
    hasSubagents ||= action.kind === "delegate" || (action.kind === "other" && !action.showsNoFiles);
  }

  function findSupport({ id, action }: LoggedCall): Support {
    const targets = calls.get(id);
    if (!targets) return "refuted";
    // A hook may change a call's arguments after it is printed.
    return action.kind === "other" || targets.has(describeTarget(action)) ? "confirmed" : "doubtful";
  }

  return {
    check(call) {
      const support = findSupport(call);
      return () => support;
    },
    subagents: hasSubagents ? "confirmed" : "refuted",
    runs,
    isIncomplete: () => isDamaged || runs === 0 || ends < runs,
  };
}

/** The CLI may log a path in full that the model gave as relative. */
function describeTarget(action: Action): string {
  return action.kind === "read" ? `read ${action.paths.map((path) => basename(path)).join()}` : action.kind;
}
