import { describeLostResult } from "../dialogue.ts";
import type { LogEvent, LoggedGap } from "../event.ts";
import { sumTokens, type Tokens } from "../tokens.ts";

/** State shared by all the logs of one attempt. They overlap, so it is what keeps anything from counting twice. */
export interface AttemptState {
  /** By message id and call id, since some gateways use a call id again on every turn. */
  calls: Map<string, CallState>;
  /** Messages and attachments already emitted. */
  emitted: Set<string>;
  /** Subagents that the attempt started, by the id of the call that did. */
  spawns: Map<string, Spawn>;
  /** The calls found for each subagent that has any record, under each name that the logs give it. */
  subagents: Map<string, Set<CallState>>;
  /** By message id. */
  responses: Map<string, Tokens>;
  /** The CLI's own running totals, by session. */
  totals: Map<string, Tokens>;
}

export interface CallState {
  actor: string;
  id: string;
  name: string;
  /** A log holds its result. */
  answered: boolean;
  /** The model spoke again after it. */
  passed: boolean;
  /** Its result has been emitted. */
  shown: boolean;
}

export interface Spawn {
  agentId?: string;
  /** A hash of its prompt. In the oldest logs, nothing else links a subagent's records to the call that started it. */
  prompt?: string;
  /** How many calls the CLI says that it made. */
  toolUses?: number;
}

export function createAttemptState(): AttemptState {
  return {
    calls: new Map(),
    emitted: new Set(),
    spawns: new Map(),
    subagents: new Map(),
    responses: new Map(),
    totals: new Map(),
  };
}

/** Adds a key, and tells whether it was new. */
export function addNew(keys: Set<string>, key: string): boolean {
  return keys.size < keys.add(key).size;
}

/** The events that are known only once every log has been read: gaps and usage. */
export function* closingEvents(state: AttemptState): Generator<LogEvent> {
  for (const { actor, id, name, answered, passed } of state.calls.values()) {
    if (passed && !answered) yield describeLostResult({ actor, id, name });
  }
  for (const [callId, spawn] of state.spawns) yield* missingSubagent(state, callId, spawn);
  const usage = sumTokens(state.totals.values()) ?? sumTokens(state.responses.values());
  if (usage) yield { type: "usage", ...usage };
}

function missingSubagent(state: AttemptState, callId: string, { agentId, prompt, toolUses }: Spawn): LoggedGap[] {
  const found = [callId, agentId, prompt].flatMap((name) => state.subagents.get(name ?? "")?.size ?? []);
  const complete = toolUses === undefined ? found.length > 0 : Math.max(0, ...found) >= toolUses;
  if (complete) return [];
  const reason =
    `The log of the subagent that call ${callId} started is ${found.length > 0 ? "incomplete" : "missing"}. ` +
    `Claude Code keeps it beside the session file, as <session>/subagents/agent-${agentId ?? "<id>"}.jsonl.`;
  return [{ type: "gap", reason }];
}
