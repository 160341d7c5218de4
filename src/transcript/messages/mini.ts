import { type Fields, fieldsOf, itemsOf, numberOf, stringOf, textOf } from "../../input/json.ts";
import type { Failure, LogEvent } from "../event.ts";
import { classifyFailure } from "../failure.ts";
import { listUses } from "./blocks.ts";
import { isByModel, type MessageList } from "./list.ts";

const OPENING = /```(?:mswea_bash_command|bash)[ \t]*\r?\n/;
const CLOSING = "\n```";
const SUBMITS = /COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT/;
const PATCH = /^diff --git |^--- /m;
const FROM_USER = /^(?:The user added a new task|Interrupted by user):/;

/** A trajectory of mini-swe-agent, or a list of the same make. */
export function isTrajectory({ messages, holder }: MessageList): boolean {
  if (stringOf(holder.trajectory_format)?.startsWith("mini-swe-agent")) return true;
  return messages.some(
    ({ role, content }) => role === "exit" || (role === "user" && textOf(content).startsWith("<returncode>")),
  );
}

/**
 * Rewrites a trajectory as an ordinary list. A command in a fenced block becomes a tool call, and the message after it
 * the result. The agent ends with a command too, so the words that it sent with that one become its final message.
 */
export function normalizeTrajectory(list: MessageList): Fields[] {
  const { messages, holder } = list;
  const last = (readExitStatus(list) ?? "Submitted") === "Submitted" ? messages.findLastIndex(isByModel) : -1;
  const normal: Fields[] = [];
  let awaitsResult = false;
  for (const [index, original] of messages.entries()) {
    const message = isByModel(original) ? withBlockAsCall(original) : original;
    const submit = index === last && listUses(message).find(({ input }) => SUBMITS.test(JSON.stringify(input)));
    if (submit) {
      const submission = textOf(fieldsOf(holder.info).submission ?? messages[index + 1]?.content).trim();
      // The Responses API gives the words and the call as two items.
      const words = "role" in message || normal.at(-1)?.role !== "assistant" ? message : normal.pop();
      const texts = [textOf(words?.content).trim(), PATCH.test(submission) ? "" : submission];
      const answer = {
        role: "assistant",
        content: texts.filter(Boolean).join("\n\n"),
        timestamp: fieldsOf(message.extra).timestamp,
      };
      // It submits only with a command that succeeds, and the model is not shown the output.
      const result = { role: "tool", tool_call_id: submit.id, content: "<returncode>0</returncode>" };
      return [...normal, { ...message, content: "" }, result, answer];
    }
    if (message.role !== "user" || FROM_USER.test(textOf(message.content))) normal.push(message);
    else if (awaitsResult) normal.push({ ...message, role: "tool" });
    else normal.push({ ...message, isNotice: normal.some(({ role }) => role === "user") });
    awaitsResult = message !== original;
  }
  return normal;
}

/** A message with no block or with several is refused, and nothing is run. */
function withBlockAsCall(message: Fields): Fields {
  if (listUses(message).length > 0) return message;
  const [before = "", block = "", ...more] = textOf(message.content).split(OPENING);
  const end = more.length === 0 ? block.indexOf(CLOSING) : -1;
  const command =
    itemsOf(fieldsOf(message.extra).actions)[0]?.command ?? (end === -1 ? undefined : block.slice(0, end));
  if (command === undefined) return message;
  const content = end === -1 ? message.content : (before + block.slice(end + CLOSING.length)).trim();
  return { ...message, content, tool_calls: [{ function: { name: "bash", arguments: { command } } }] };
}

export function describeTrajectory({ info }: Fields): LogEvent[] {
  const { config, mini_version, model_stats } = fieldsOf(info);
  const cwd = stringOf(fieldsOf(fieldsOf(config).environment).cwd) || undefined;
  const model = stringOf(fieldsOf(fieldsOf(config).model).model_name);
  const costUsd = numberOf(fieldsOf(model_stats).instance_cost);
  const cost: LogEvent[] = costUsd
    ? [{ type: "usage", inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd }]
    : [];
  return [{ type: "session", cwd, model, cliVersion: stringOf(mini_version) }, ...cost];
}

export function findTrajectoryFailure(list: MessageList): Failure | undefined {
  const status = readExitStatus(list);
  if (!status || status === "Submitted") return undefined;
  const message = `mini-swe-agent ended with ${status}.`;
  return status.endsWith("Exceeded") ? { cause: "limit", message } : classifyFailure(message);
}

function readExitStatus({ messages, holder }: MessageList): string | undefined {
  return stringOf(fieldsOf(holder.info).exit_status ?? fieldsOf(messages.at(-1)?.extra).exit_status);
}
