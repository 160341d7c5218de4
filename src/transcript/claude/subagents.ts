import { hashOf } from "../../input/hash.ts";
import { type Fields, fieldsOf, itemsOf, numberOf, stringOf, textOf } from "../../input/json.ts";
import type { Speaker } from "./conversation.ts";
import type { Ledger } from "./ledger.ts";

export const MAIN: Speaker = { actor: "", names: [] };

const SPAWNING_TOOLS = new Set(["Task", "Agent"]);

/** Tells whose each record of one log is. Every generation of the CLI marks a subagent's records in its own way. */
export function createSpeakers(ledger: Ledger): (record: Fields) => Speaker {
  const chains = new Map<unknown, Speaker>();
  const byCall = new Map<string, Speaker>();
  return (record) => {
    const agentId = stringOf(record.agent_id ?? record.agentId);
    const callId = stringOf(record.parent_tool_use_id);
    if (callId) {
      const actor = agentId ?? ledger.spawns.get(callId)?.agentId ?? callId;
      const speaker = byCall.get(callId) ?? { actor, names: [actor, callId] };
      byCall.set(callId, speaker);
      return speaker;
    }
    if (record.isSidechain !== true) return MAIN;
    const prompt = hashOf(record.parentUuid ? "" : textOf(fieldsOf(record.message).content));
    const actor = agentId ?? stringOf(record.uuid) ?? "sidechain";
    const speaker = chains.get(agentId ?? record.parentUuid ?? actor) ?? { actor, names: [actor, prompt] };
    chains.set(agentId ?? record.uuid, speaker);
    return speaker;
  };
}

/** A subagent that a record tells of, and whether it has finished with an answer. */
export interface News {
  callId: string;
  agentId?: string;
  finished: boolean;
}

/** Notes in the ledger what a record says about the subagents that were started. */
export function noteSpawns(ledger: Ledger, record: Fields): News | undefined {
  if (record.type === "system") return noteTask(ledger, record);
  let news: News | undefined;
  for (const block of itemsOf(fieldsOf(record.message).content)) {
    if (block.type === "tool_use" && SPAWNING_TOOLS.has(stringOf(block.name) ?? "")) {
      const id = stringOf(block.id) ?? "";
      ledger.spawns.set(id, { ...ledger.spawns.get(id), prompt: hashOf(textOf(fieldsOf(block.input).prompt)) });
    }
    if (block.type === "tool_result") {
      news = noteResult(ledger, block, fieldsOf(record.toolUseResult ?? record.tool_use_result)) ?? news;
    }
  }
  return news;
}

function noteResult(ledger: Ledger, block: Fields, details: Fields): News | undefined {
  const callId = stringOf(block.tool_use_id) ?? "";
  const spawn = ledger.spawns.get(callId);
  if (!spawn && typeof details.agentId !== "string") return undefined;
  const text = textOf(block.content);
  const agentId = stringOf(details.agentId) ?? spawn?.agentId ?? /^agentId: ([\w-]+)/m.exec(text)?.[1];
  if (block.is_error === true && agentId === undefined && !text.includes("interrupted")) {
    // The call was refused, so no subagent ran.
    ledger.spawns.delete(callId);
    return undefined;
  }
  ledger.spawns.set(callId, { ...spawn, agentId, toolUses: numberOf(details.totalToolUseCount) ?? spawn?.toolUses });
  const launched = details.isAsync === true || text.startsWith("Async agent launched");
  return { callId, agentId, finished: block.is_error !== true && !launched };
}

function noteTask(ledger: Ledger, record: Fields): News | undefined {
  const callId = stringOf(record.tool_use_id) ?? "";
  const spawn = ledger.spawns.get(callId);
  if (!spawn) return undefined;
  spawn.agentId ??= stringOf(record.task_id);
  if (record.subtype !== "task_notification" || record.status !== "completed") return undefined;
  spawn.toolUses ??= numberOf(fieldsOf(record.usage).tool_uses);
  return { callId, agentId: spawn.agentId, finished: true };
}
