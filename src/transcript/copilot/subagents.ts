import { type Fields, itemsOf, numberOf, stringOf } from "../../input/json.ts";
import type { LoggedGap } from "../event.ts";

export interface Subagents {
  /** Notes what a record says about subagents, and gives the actor that it belongs to. */
  findActor(record: Fields, data: Fields): string;
  listGaps(): LoggedGap[];
}

/** A subagent's records are in its parent's log, marked with its own id, with the call that started it, or with both. */
export function trackSubagents(): Subagents {
  const callsByAgent = new Map<string, string>();
  const delegations = new Set<string>();
  /** By the call that started the subagent: the least number of calls that it made, and how many the log holds. */
  const expected = new Map<string, number>();
  const found = new Map<string, number>();
  return {
    findActor({ type, agentId }, data) {
      const agent = stringOf(agentId) ?? "";
      const callId = stringOf(data.toolCallId) ?? "";
      if (type === "subagent.started" && agent !== "") callsByAgent.set(agent, callId);
      if (type === "subagent.completed") expected.set(callId, numberOf(data.totalToolCalls) ?? 0);
      if (type === "tool.execution_complete" && delegations.delete(callId) && data.success !== false) {
        expected.set(callId, expected.get(callId) ?? 0);
      }
      const actor = stringOf(data.parentToolCallId) ?? callsByAgent.get(agent) ?? agent;
      if (type !== "assistant.message") return actor;
      const requests = itemsOf(data.toolRequests);
      found.set(actor, (found.get(actor) ?? 0) + requests.length);
      for (const { name, toolCallId } of requests) if (name === "task") delegations.add(stringOf(toolCallId) ?? "");
      return actor;
    },
    listGaps: () =>
      [...expected]
        .filter(([callId, calls]) => (found.get(callId) ?? -1) < calls)
        .map(([callId]) => ({
          type: "gap",
          reason: `The log lacks calls of the subagent that call ${callId} started.`,
        })),
  };
}
