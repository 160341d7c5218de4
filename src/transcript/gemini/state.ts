import type { LoggedGap } from "../event.ts";
import type { Tokens } from "../tokens.ts";

/** State shared by all the logs of one attempt. They overlap, so it is what keeps anything from counting twice. */
export interface AttemptState {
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

export function createAttemptState(): AttemptState {
  return { messages: new Map(), calls: new Map(), emitted: new Set(), subagents: new Map(), spawns: new Map() };
}

export function* missingSubagents({ spawns, subagents }: AttemptState): Generator<LoggedGap> {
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
