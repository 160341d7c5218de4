import { realpath } from "node:fs/promises";
import type { ModelMessage, ToolResultPart } from "ai";
import type { ApiRecord } from "../../transcript/api.ts";
import type { End } from "../../transcript/event.ts";
import type { Agent, Job } from "../adapter.ts";
import { requestWithRetries } from "../model/client.ts";
import { describeRefusal, type FailedRequest } from "../model/failure.ts";
import type { ToolCall, Turn } from "../model/request.ts";
import { buildMessages, type History, removeOldResults } from "./history.ts";
import { runTool, TOOL_DEFINITIONS, type ToolContext } from "./tools.ts";

const DEFAULT_TURNS = 100;
const MAX_RESULT_LENGTH = 50_000;
const MIN_RESULT_LENGTH = 500;
const MAX_CALLS = 100;
/** A server that reports fewer input tokens than this gives a dummy count, since no real context is so small. */
const MIN_CONTEXT_TOKENS = 1000;

const SYSTEM =
  "You work in a code repository that you can see only through your tools: list, read and grep. " +
  "Paths are relative to its root. A reply with no tool call is your final answer.";
const LAST_TURN = "This is your last turn. Give your final answer now, with no tool call.";

type ToolResult = ToolCall & { text: string; isError: boolean };

/** Runs the conversation to its end. A result is logged once the model has answered a request that held it. */
export async function runConversation(
  agent: Agent,
  job: Job,
  log: (record: ApiRecord) => void,
  signal: AbortSignal,
): Promise<Omit<End, "type">> {
  const maxTurns = agent.options.maxTurns ?? DEFAULT_TURNS;
  const context: ToolContext = { root: await realpath(job.workspace), maxLength: MAX_RESULT_LENGTH, signal };
  const history: History = { messages: [{ role: "user", content: job.prompt }], quoted: 0 };
  let calls: ToolCall[] = [];
  log({ type: "note", text: `The system prompt: ${SYSTEM}` });
  log({ type: "message", actor: "", role: "user", text: job.prompt });

  for (let turns = 1; turns <= maxTurns; ) {
    const results = await runTools(calls, context);
    const parts = results.map(toResultPart);
    const fresh: ModelMessage[] = parts.length > 0 ? [{ role: "tool", content: parts }] : [];
    if (turns === maxTurns) fresh.push({ role: "user", content: LAST_TURN });
    const conversation = { system: SYSTEM, messages: buildMessages(history, fresh), tools: TOOL_DEFINITIONS };
    const reply = await requestWithRetries(agent, conversation, signal, ({ message }, waitMs) =>
      log({ type: "note", text: `Trying again in ${waitMs} ms. ${message}` }),
    );
    if ("usage" in reply && reply.usage) log({ type: "usage", ...reply.usage });
    const turn = "failure" in reply ? reply : (detectTruncation(reply, results) ?? reply);
    if ("failure" in turn) {
      const remedy = turn.overflow ? shortenConversation(history, results, context) : undefined;
      if (!remedy) return { finalMessage: "", failure: turn.failure };
      log({ type: "note", text: `${remedy} ${turn.failure.message}` });
      continue;
    }

    for (const { id, text, isError } of results) log({ type: "result", actor: "", id, text, isError });
    if (turns === 1) log({ type: "session", model: turn.model });
    if (turns === maxTurns) log({ type: "message", actor: "", role: "user", text: LAST_TURN });
    if (turn.text) log({ type: "message", actor: "", role: "agent", text: turn.text });
    if (turn.refusal !== undefined) return { finalMessage: "", failure: describeRefusal(turn.refusal) };
    for (const call of turn.calls) log({ type: "call", actor: "", ...call });
    if (turn.calls.length === 0) {
      // What was cut off may have held a caveat, so the rest is not graded.
      const message = "The answer was cut off at the limit of tokens. Raise maxTokens, or the server's context size.";
      return { finalMessage: turn.text, ...(turn.cutOff && { failure: { cause: "limit", message } }) };
    }
    history.messages.push(...fresh, ...turn.messages);
    calls = turn.calls;
    turns++;
  }
  const message = `The model was still calling tools at turn ${maxTurns}, its last. Raise maxTurns.`;
  return { finalMessage: "", failure: { cause: "limit", message } };
}

async function runTools(calls: ToolCall[], context: ToolContext): Promise<ToolResult[]> {
  const refused = { text: `Only ${MAX_CALLS} calls of one turn are run. Make this one again.`, isError: true };
  const results: ToolResult[] = [];
  for (const call of calls) {
    results.push({ ...call, ...(results.length < MAX_CALLS ? await runTool(call, context) : refused) });
  }
  return results;
}

function toResultPart({ id, name, text, isError }: ToolResult): ToolResultPart {
  const output = { type: isError ? "error-text" : "text", value: text } as const;
  return { type: "tool-result", toolCallId: id, toolName: name, output };
}

/**
 * Some servers truncate a long request silently. A word is at least one token, so fewer tokens than words reveals it.
 */
function detectTruncation({ usage }: Turn, results: ToolResult[]): FailedRequest | undefined {
  const tokens = usage?.inputTokens ?? 0;
  const words = results.reduce((sum, { text }) => sum + (text.match(/\S+/g)?.length ?? 0), 0);
  if (tokens < MIN_CONTEXT_TOKENS || tokens >= words) return undefined;
  const message = `The server took in ${tokens} tokens of a request of over ${words} words. Raise its context size.`;
  return { failure: { cause: "api", message }, overflow: true };
}

/**
 * Shortens a conversation that overflowed: drops the older half of the results, or if none is left, halves the limit
 * on new ones. Returns a note of what it did, or undefined if nothing more can be done.
 */
function shortenConversation(history: History, unsent: ToolResult[], context: ToolContext): string | undefined {
  const removed = removeOldResults(history);
  if (removed > 0) return `Earlier results removed from the conversation: ${removed}.`;
  const longest = unsent.reduce((most, { text }) => Math.max(most, text.length), 0);
  context.maxLength = Math.floor(Math.min(context.maxLength, longest) / 2);
  return context.maxLength >= MIN_RESULT_LENGTH ? `Results are now cut to ${context.maxLength} characters.` : undefined;
}
