import type { Event, Gap } from "../event.ts";
import { sumTokens, type Tokens } from "../tokens.ts";

/** What is known across all the logs of one attempt. They overlap, and this keeps anything from counting twice. */
export interface Ledger {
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
  /** A hash of its prompt: all that links the oldest sidechains to their call. */
  prompt?: string;
  /** How many calls the CLI says that it made. */
  toolUses?: number;
}

export function createLedger(): Ledger {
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

/** What can only be told once every log has been read: the usage, and what none of them holds. */
export function* closeLedger(ledger: Ledger): Generator<Event> {
  for (const { actor, id, name, answered, passed } of ledger.calls.values()) {
    if (passed && !answered) {
      yield { type: "gap", reason: `The log lacks the result of the ${name} call ${id}.`, call: { actor, id } };
    }
  }
  for (const [callId, spawn] of ledger.spawns) yield* missingSubagent(ledger, callId, spawn);
  const usage = sumTokens(ledger.totals.values()) ?? sumTokens(ledger.responses.values());
  if (usage) yield { type: "usage", ...usage };
}

function missingSubagent(ledger: Ledger, callId: string, { agentId, prompt, toolUses }: Spawn): Gap[] {
  const found = [callId, agentId, prompt].flatMap((name) => ledger.subagents.get(name ?? "")?.size ?? []);
  const complete = toolUses === undefined ? found.length > 0 : Math.max(0, ...found) >= toolUses;
  if (complete) return [];
  const reason =
    `The log of the subagent that call ${callId} started is ${found.length > 0 ? "incomplete" : "missing"}. ` +
    `Claude Code keeps it beside the session file, as <session>/subagents/agent-${agentId ?? "<id>"}.jsonl.`;
  return [{ type: "gap", reason }];
}
