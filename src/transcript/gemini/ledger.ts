import type { Gap } from "../event.ts";
import type { Tokens } from "../tokens.ts";

/** What is known across all the logs of one attempt. They overlap, and this keeps anything from counting twice. */
export interface Ledger {
  /** Every message met, by actor and id, with its tokens. A message is written again each time it changes. */
  messages: Map<string, Tokens | undefined>;
  /** By actor and id. Where a gateway uses an id again, the latest call has it. */
  calls: Map<string, CallState>;
  /** Hashes of the prompts and attachments already emitted, which compression copies under new ids. */
  emitted: Set<string>;
  /** By the id of each subagent whose log was read, whether that log reaches its answer. */
  subagents: Map<string, boolean>;
  /** By call id, the subagents that ran. */
  spawns: Map<string, { agentId?: string; finished: boolean }>;
}

export interface CallState {
  id: string;
  name: string;
  messageId?: string;
  /** Its result, or a gap in its place, has been emitted. */
  settled: boolean;
}

/** One tool starts any subagent now. Before, each subagent was a tool. */
export const SPAWNING_TOOLS = new Set(["invoke_agent", "delegate_to_agent", "codebase_investigator", "generalist"]);

export function createLedger(): Ledger {
  return { messages: new Map(), calls: new Map(), emitted: new Set(), subagents: new Map(), spawns: new Map() };
}

export function* missingSubagents({ spawns, subagents }: Ledger): Generator<Gap> {
  const named = new Set([...spawns.values()].map((spawn) => spawn.agentId));
  const spare = [...subagents.keys()].filter((id) => !named.has(id));
  for (const [callId, { agentId = spare.pop(), finished }] of spawns) {
    const complete = subagents.get(agentId ?? "");
    if (complete || (complete === false && !finished)) continue;
    const reason =
      `The log of the subagent that call ${callId} started is ${complete === false ? "incomplete" : "missing"}. ` +
      `Gemini CLI keeps it beside the session file, as <session id>/${agentId ?? "<id>"}.jsonl.`;
    yield { type: "gap", reason };
  }
}
