import { hashOf } from "../../input/hash.ts";
import { type Fields, fieldsOf, itemsOf, numberOf, stringOf, textOf } from "../../input/json.ts";
import type { Speaker } from "./conversation.ts";
import type { AttemptState } from "./state.ts";
import { SPAWNING_TOOLS } from "./tools.ts";

export const MAIN: Speaker = { actor: "", names: [] };

/** Tells which agent each record of one log belongs to. Versions of the CLI mark a subagent's records differently. */
export function createSpeakerFinder(state: AttemptState): (record: Fields) => Speaker {
  const chains = new Map<unknown, Speaker>();
  const byCall = new Map<string, Speaker>();
  return (record) => {
    const agentId = stringOf(record.agent_id ?? record.agentId);
    const callId = stringOf(record.parent_tool_use_id);
    if (callId) {
      const actor = agentId ?? state.spawns.get(callId)?.agentId ?? callId;
      const speaker = byCall.get(callId) ?? { actor, names: [actor, callId] };
      byCall.set(callId, speaker);
      return speaker;
    }
    if (record.isSidechain !== true) return MAIN;
    const hashPrompt = () => hashOf(record.parentUuid ? "" : textOf(fieldsOf(record.message).content));
    const actor = agentId ?? stringOf(record.uuid) ?? "sidechain";
    const speaker = chains.get(agentId ?? record.parentUuid ?? actor) ?? { actor, names: [actor, hashPrompt()] };
    chains.set(agentId ?? record.uuid, speaker);
    return speaker;
  };
}

/** The subagent that a record mentions, and whether it has finished with an answer. */
export interface SpawnUpdate {
  callId: string;
  agentId?: string;
  finished: boolean;
}

/** Stores what a record says about the subagents that were started. */
export function noteSpawns(state: AttemptState, record: Fields): SpawnUpdate | undefined {
  if (record.type === "system") return noteTask(state, record);
  let update: SpawnUpdate | undefined;
  for (const block of itemsOf(fieldsOf(record.message).content)) {
    if (block.type === "tool_use" && SPAWNING_TOOLS.has(stringOf(block.name) ?? "")) {
      const id = stringOf(block.id) ?? "";
      state.spawns.set(id, { ...state.spawns.get(id), prompt: hashOf(textOf(fieldsOf(block.input).prompt)) });
    }
    if (block.type === "tool_result") {
      update = noteResult(state, block, fieldsOf(record.toolUseResult ?? record.tool_use_result)) ?? update;
    }
  }
  return update;
}

function noteResult(state: AttemptState, block: Fields, details: Fields): SpawnUpdate | undefined {
  const callId = stringOf(block.tool_use_id) ?? "";
  const spawn = state.spawns.get(callId);
  if (!spawn && typeof details.agentId !== "string") return undefined;
  const text = textOf(block.content);
  const agentId = stringOf(details.agentId) ?? spawn?.agentId ?? /^agentId: ([\w-]+)/m.exec(text)?.[1];
  if (block.is_error === true && agentId === undefined && !text.includes("interrupted")) {
    // The call was refused, so no subagent ran.
    state.spawns.delete(callId);
    return undefined;
  }
  state.spawns.set(callId, { ...spawn, agentId, toolUses: numberOf(details.totalToolUseCount) ?? spawn?.toolUses });
  const launched = details.isAsync === true || text.startsWith("Async agent launched");
  return { callId, agentId, finished: block.is_error !== true && !launched };
}

function noteTask(state: AttemptState, record: Fields): SpawnUpdate | undefined {
  const callId = stringOf(record.tool_use_id) ?? "";
  const spawn = state.spawns.get(callId);
  if (!spawn) return undefined;
  spawn.agentId ??= stringOf(record.task_id);
  if (record.subtype !== "task_notification" || record.status !== "completed") return undefined;
  spawn.toolUses ??= numberOf(fieldsOf(record.usage).tool_uses);
  return { callId, agentId: spawn.agentId, finished: true };
}
