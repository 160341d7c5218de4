import { isRecord } from "../input/check.ts";
import { InputError } from "../input/error.ts";
import { parsedObject } from "./domains.ts";
import type { Call, Conversation, GoldAction } from "./types.ts";

type Fields = Record<string, unknown>;

/** The little that is kept of a run. A tau2-bench run gets its gold later, from its task. */
export function conversationOf(run: unknown, place: number): Conversation {
  const refuse = (cause: string): InputError =>
    new InputError(`run ${place + 1} ${cause}. Give the results as tau2-bench wrote them.`);
  if (!isRecord(run)) throw refuse("is not an object");
  const taskId = idOf(run.task_id);
  if (taskId === undefined) throw refuse('has no "task_id", so its gold actions are unknown');
  const ending = typeof run.termination_reason === "string" ? run.termination_reason : null;
  if (!("messages" in run || "ticks" in run || "traj" in run) && ending !== "infrastructure_error") {
    throw refuse('has no "messages", so its calls are unknown');
  }
  const grade = isRecord(run.reward_info) ? run.reward_info : run;
  const trial = typeof run.trial === "number" ? run.trial : 0;
  const ticks = records(run.ticks);
  const checks = Array.isArray(grade.action_checks) ? records(grade.action_checks) : undefined;
  return {
    id: idOf(run.id) ?? `${taskId}-${trial}`,
    taskId,
    trial,
    passed: typeof grade.reward === "number" && Math.abs(grade.reward - 1) <= 1e-6,
    ending,
    startedAt: typeof run.start_time === "string" ? run.start_time : null,
    calls: callsOf(ticks.length > 0 ? ticks.flatMap(messagesOfTick) : records(run.messages ?? run.traj)),
    gold: goldOf(field(run, "info", "task", "actions")),
    checks: checks?.map((check) => ({ action: actionOf(check.action), matched: check.action_match === true })) ?? null,
  };
}

export function goldOf(actions: unknown): GoldAction[] {
  return records(actions).map(actionOf);
}

export function idOf(id: unknown): string | undefined {
  return typeof id === "string" || typeof id === "number" ? String(id) : undefined;
}

/** The value under these keys, any level of which may be null. */
export function field(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
}

function actionOf(given: unknown): GoldAction {
  const action = isRecord(given) ? given : {};
  return {
    name: String(action.name),
    arguments: argumentsOf(action.arguments ?? action.kwargs),
    requestor: action.requestor === "user" ? "user" : "assistant",
    compareArgs: Array.isArray(action.compare_args) ? action.compare_args.map(String) : null,
  };
}

function callsOf(messages: Fields[]): Call[] {
  const calls: Call[] = [];
  // Ids repeat, so a result belongs to the latest message that made a call with its id.
  const waiting = new Map<unknown, Call[]>();
  for (const message of messages) {
    if (message.role === "tool") {
      for (const result of Array.isArray(message.tool_messages) ? records(message.tool_messages) : [message]) {
        const call = waiting.get(result.tool_call_id ?? result.id ?? "")?.shift();
        if (call)
          call.errored =
            result.error === true || (typeof result.content === "string" && result.content.startsWith("Error"));
      }
    } else if (Array.isArray(message.tool_calls)) {
      const made = records(message.tool_calls);
      for (const { id } of made) waiting.set(id ?? "", []);
      for (const given of made) {
        const named = isRecord(given.function) ? given.function : given;
        const requestor = message.role === "user" ? "user" : "assistant";
        const call: Call = {
          name: String(named.name),
          arguments: argumentsOf(named.arguments),
          requestor,
          errored: false,
        };
        calls.push(call);
        waiting.get(given.id ?? "")?.push(call);
      }
    }
  }
  return calls;
}

function messagesOfTick(tick: Fields): Fields[] {
  return [
    { role: "user", tool_calls: tick.user_tool_calls },
    { role: "tool", tool_messages: records(tick.user_tool_results) },
    { role: "assistant", tool_calls: tick.agent_tool_calls },
    { role: "tool", tool_messages: records(tick.agent_tool_results) },
  ];
}

// Unreadable arguments are kept under a key of their own: no arguments at all would match any gold of that name.
function argumentsOf(given: unknown): Fields {
  return parsedObject(given ?? {}) ?? { "(unreadable)": given };
}

function records(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}
