import { type Fields, fieldsOf, parseJson, stringOf, textOf } from "../../input/json.ts";

/** The subagents that one thread started. */
export interface Spawns {
  /** The ids of their threads, where the log gives them. */
  ids: Set<string>;
  /** The spawning calls that have no result yet. */
  pending: Set<unknown>;
  /** How many such calls succeeded. */
  started: number;
}

export function createSpawns(): Spawns {
  return { ids: new Set(), pending: new Set(), started: 0 };
}

/** Versions of the CLI record a new thread in different ways. */
export function noteSpawns(spawns: Spawns, payload: Fields): void {
  const item = fieldsOf(payload.item);
  const named: unknown[] = [];
  if (payload.name === "spawn_agent") spawns.pending.add(payload.call_id);
  else if (payload.type === "function_call_output" && spawns.pending.delete(payload.call_id)) {
    const { agent_id, task_name } = fieldsOf(parseJson(textOf(payload.output)));
    if (agent_id ?? task_name) spawns.started++;
    named.push(agent_id);
  } else if (payload.type === "collab_agent_spawn_end") named.push(payload.new_thread_id);
  else if (item.tool === "spawn_agent") named.push(...[item.receiver_thread_ids].flat());
  else named.push(...[payload, item].filter(({ kind }) => kind === "started").map((each) => each.agent_thread_id));
  for (const id of named.flatMap((each) => stringOf(each) ?? [])) spawns.ids.add(id);
}
