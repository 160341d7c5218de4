import { InputError } from "../input/error.ts";
import { parseObject } from "./domains.ts";
import {
  type RecordedAction,
  type RecordedMessage,
  type RecordedRun,
  type RecordedTick,
  readNumber,
} from "./results-schema.ts";
import type { Call, Conversation, GoldAction } from "./types.ts";

export interface RecordedConversation extends Conversation {
  /** A run with no reward counts as failed. */
  hasReward: boolean;
}

/**
 * Keeps the little of a run that drift needs. `run` is undefined if the file has something else in its place. A
 * tau2-bench run gets its gold later, from its task.
 */
export function toConversation(run: RecordedRun | undefined, index: number): RecordedConversation {
  const refuse = (cause: string): InputError =>
    new InputError(`run ${index + 1} ${cause}. Give the results as tau2-bench wrote them.`);
  if (!run) throw refuse("is not an object");
  const taskId = run.task_id?.toString();
  if (taskId === undefined) throw refuse('has no "task_id", so its gold actions are unknown');
  const ending = run.termination_reason ?? null;
  if ([run.messages, run.ticks, run.traj].every((list) => list === undefined) && ending !== "infrastructure_error") {
    throw refuse('has no "messages", so its calls are unknown');
  }
  const { reward: stored, action_checks: checks } = run.reward_info ?? run;
  const reward = readNumber(stored, `the "reward" of run ${index + 1}`);
  const trial = readNumber(run.trial, `the "trial" of run ${index + 1}`) ?? 0;
  return {
    id: run.id?.toString() ?? `${taskId}-${trial}`,
    taskId,
    trial,
    passed: Math.abs((reward ?? 0) - 1) <= 1e-6,
    hasReward: reward !== undefined,
    ending,
    startedAt: run.start_time ?? null,
    calls: collectCalls(run.ticks?.length ? run.ticks.flatMap(tickToMessages) : (run.messages ?? run.traj ?? [])),
    gold: run.info?.task?.actions?.map(toGoldAction) ?? [],
    checks:
      checks?.map((check) => ({ action: toGoldAction(check.action ?? {}), matched: check.action_match === true })) ??
      null,
  };
}

export function toGoldAction(action: RecordedAction): GoldAction {
  return {
    name: String(action.name),
    arguments: readArguments(action.arguments ?? action.kwargs),
    requestor: action.requestor === "user" ? "user" : "assistant",
    compareArgs: action.compare_args ?? null,
  };
}

function collectCalls(messages: RecordedMessage[]): Call[] {
  const calls: Call[] = [];
  // Ids repeat, so a result belongs to the latest message that made a call with its id.
  const waiting = new Map<string | number, Call[]>();
  for (const message of messages) {
    if (message.role === "tool") {
      for (const result of message.tool_messages ?? [message]) {
        const call = waiting.get(result.tool_call_id ?? result.id ?? "")?.shift();
        if (call) call.errored = result.error === true || result.content?.startsWith("Error") === true;
      }
    } else if (message.tool_calls) {
      for (const { id } of message.tool_calls) waiting.set(id ?? "", []);
      for (const recorded of message.tool_calls) {
        const invocation = recorded.function ?? recorded;
        const call: Call = {
          name: String(invocation.name),
          arguments: readArguments(invocation.arguments),
          requestor: message.role === "user" ? "user" : "assistant",
          errored: false,
        };
        calls.push(call);
        waiting.get(recorded.id ?? "")?.push(call);
      }
    }
  }
  return calls;
}

function tickToMessages(tick: RecordedTick): RecordedMessage[] {
  return [
    { role: "user", tool_calls: tick.user_tool_calls },
    { role: "tool", tool_messages: tick.user_tool_results ?? [] },
    { role: "assistant", tool_calls: tick.agent_tool_calls },
    { role: "tool", tool_messages: tick.agent_tool_results ?? [] },
  ];
}

/** Unreadable arguments are kept under a key of their own, as a call with none would match any gold of its name. */
function readArguments(given: unknown): Record<string, unknown> {
  return parseObject(given ?? {}) ?? { "(unreadable)": given };
}
