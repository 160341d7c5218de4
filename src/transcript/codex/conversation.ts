import { type Fields, fieldsOf, itemsOf, numberOf, parseJson, stringOf, textOf } from "../../input/json.ts";
import { describeLostResult } from "../dialogue.ts";
import type { LogEvent } from "../event.ts";
import { attachmentCall, describeCall } from "../tools/describe.ts";
import { outputAsSent } from "./output.ts";
import { CODEX_TOOLS } from "./tools.ts";

const CALLS = new Set<unknown>(["function_call", "custom_tool_call", "local_shell_call"]);
const OUTPUTS = new Set<unknown>(["function_call_output", "custom_tool_call_output", "local_shell_call_output"]);

/** What the CLI says in the user's name. */
const CONTEXT = /^<(?:environment_context|user_instructions|turn_aborted|subagent_notification|skill)>/;
const INSTRUCTIONS = /^# AGENTS\.md instructions(?: for (.+))?\n+<INSTRUCTIONS>\n/;

export function isCall(item: Fields): boolean {
  return CALLS.has(item.type);
}

/** Turns the `response_item` records of one thread into events. */
export interface Conversation {
  /** `item` is the payload of `record`, or in the oldest rollouts the record itself. */
  add(item: Fields, record: Fields, cwd?: string): LogEvent[];
  /** Takes the exit status from a finished command's own record. A script's output does not have to show it. */
  noteExit(execution: Fields): void;
  /** A gap for each call that the model spoke after, and whose result the log lacks. */
  lostResults(): LogEvent[];
}

interface OpenCall {
  name: string;
  /** How many messages the model had written before it. */
  madeAt: number;
  /** Its command line, if it runs exactly one. */
  command?: string;
  exitCode?: number;
}

export function createConversation(actor: string): Conversation {
  /** What was put before the model since it last spoke. */
  let waiting: LogEvent[] = [];
  /** The calls that have no result yet, by id. */
  const open = new Map<string, OpenCall>();
  /** The ids of results that were logged before their call. */
  const answeredEarly = new Set<string>();
  let messages = 0;
  let attachments = 0;

  function release(): LogEvent[] {
    const events = waiting;
    waiting = [];
    return events;
  }

  function lostResults(): LogEvent[] {
    return [...open]
      .filter(([, { madeAt }]) => madeAt < messages)
      .map(([id, { name }]) => describeLostResult({ actor, id, name }));
  }

  function call(item: Fields, cwd: string | undefined, time: string | undefined): LogEvent {
    const id = stringOf(item.call_id ?? item.id) ?? "";
    const name = stringOf(item.name) ?? "shell";
    const given = item.arguments ?? item.input ?? item.action;
    const input = typeof item.arguments === "string" ? (parseJson(item.arguments) ?? given) : given;
    const description = describeCall(name, input, CODEX_TOOLS);
    const { action } = description;
    const isOneCommand = action.kind === "shell" && action.commands.length === 1 && !action.script?.doesMore;
    const command = isOneCommand ? action.commands[0] : undefined;
    if (!answeredEarly.delete(id)) open.set(id, { name, madeAt: messages, command });
    return { type: "call", actor, id, ...description, cwd: cwd || undefined, time };
  }

  function noteExit({ command, exit_code }: Fields): void {
    if (!Array.isArray(command) || typeof exit_code !== "number") return;
    const call = [...open.values()].findLast((each) => each.command === command.at(-1));
    if (call) call.exitCode = exit_code;
  }

  function result(item: Fields, metadata: Fields, time: string | undefined): void {
    const id = stringOf(item.call_id) ?? "";
    const tokenLimit = numberOf(metadata.fallback_token_limit_override);
    const { text, isError, uncertain, exitCode = open.get(id)?.exitCode } = outputAsSent(item.output, tokenLimit);
    if (!open.delete(id)) answeredEarly.add(id);
    waiting.push({ type: "result", actor, id, text, isError, exitCode, time });
    if (!uncertain) return;
    const reason = `The result of call ${id} is over Codex's usual limit, and the log does not say how much of it was sent.`;
    waiting.push({ type: "gap", reason, call: { actor, id } });
  }

  function user(text: string, cwd: string | undefined, time: string | undefined): LogEvent[] {
    const instructions = INSTRUCTIONS.exec(text);
    if (!instructions)
      return text === "" || CONTEXT.test(text) ? [] : [{ type: "message", actor, role: "user", text, time }];
    const id = `attachment-${++attachments}`;
    const body = text.slice(instructions[0].length).replace(/\n<\/INSTRUCTIONS>\n?$/, "");
    waiting.push(attachmentCall(actor, id, `${instructions[1] ?? cwd ?? "."}/AGENTS.md`, time), {
      type: "result",
      actor,
      id,
      text: body,
      isError: false,
      time,
    });
    return [];
  }

  function add(item: Fields, record: Fields, cwd?: string): LogEvent[] {
    const time = stringOf(record.timestamp);
    if (isCall(item)) return [...release(), call(item, cwd, time)];
    if (OUTPUTS.has(item.type)) result(item, fieldsOf(record.metadata), time);
    if (item.type === "reasoning" || item.type === "web_search_call") return release();
    if (item.type !== "message") return [];
    if (item.role === "user") return itemsOf(item.content).flatMap((part) => user(textOf(part.text), cwd, time));
    if (item.role !== "assistant") return [];
    const text = textOf(item.content);
    const said: LogEvent[] = text === "" ? [] : [{ type: "message", actor, role: "agent", text, time }];
    messages++;
    return [...release(), ...said];
  }

  return { add, noteExit, lostResults };
}
