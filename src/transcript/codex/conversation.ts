import { type Fields, itemsOf, numberOf, parseJson, stringOf, textOf } from "../../input/json.ts";
import type { Event } from "../event.ts";
import { outputAsSent } from "./output.ts";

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
  /** `metadata` lies beside the item in its record. */
  add(item: Fields, metadata: Fields, cwd?: string): Event[];
  /** A gap for each call that the model spoke after, and whose result the log lacks. */
  lostResults(): Event[];
}

export function createConversation(actor: string): Conversation {
  /** What was put before the model since it last spoke. */
  let waiting: Event[] = [];
  /** The calls that have no result yet, by id. */
  const open = new Map<string, { name: string; madeAt: number }>();
  let messages = 0;
  let attachments = 0;

  function release(): Event[] {
    const events = waiting;
    waiting = [];
    return events;
  }

  function lostResults(): Event[] {
    return [...open]
      .filter(([, { madeAt }]) => madeAt < messages)
      .map(([id, { name }]) => ({
        type: "gap",
        reason: `The log lacks the result of the ${name} call ${id}.`,
        call: { actor, id },
      }));
  }

  function call(item: Fields, cwd: string | undefined): Event {
    const id = stringOf(item.call_id ?? item.id) ?? "";
    const name = stringOf(item.name) ?? "shell";
    const given = item.arguments ?? item.input ?? item.action;
    const input = typeof item.arguments === "string" ? (parseJson(item.arguments) ?? given) : given;
    open.set(id, { name, madeAt: messages });
    return { type: "call", actor, id, name, input, ...(cwd && { cwd }) };
  }

  function result(item: Fields, metadata: Fields): void {
    const id = stringOf(item.call_id) ?? "";
    const { text, isError, uncertain } = outputAsSent(item.output, numberOf(metadata.fallback_token_limit_override));
    open.delete(id);
    waiting.push({ type: "result", actor, id, text, isError });
    if (!uncertain) return;
    const reason = `The result of call ${id} is over Codex's usual limit, and the log does not say how much of it was sent.`;
    waiting.push({ type: "gap", reason, call: { actor, id } });
  }

  function user(text: string, cwd: string | undefined): Event[] {
    const instructions = INSTRUCTIONS.exec(text);
    if (!instructions) return text === "" || CONTEXT.test(text) ? [] : [{ type: "message", actor, role: "user", text }];
    const id = `attachment-${++attachments}`;
    const body = text.slice(instructions[0].length).replace(/\n<\/INSTRUCTIONS>\n?$/, "");
    waiting.push(
      { type: "call", actor, id, name: "attachment", input: { path: `${instructions[1] ?? cwd ?? "."}/AGENTS.md` } },
      { type: "result", actor, id, text: body, isError: false },
    );
    return [];
  }

  function add(item: Fields, metadata: Fields, cwd?: string): Event[] {
    if (isCall(item)) return [...release(), call(item, cwd)];
    if (OUTPUTS.has(item.type)) result(item, metadata);
    if (item.type === "reasoning" || item.type === "web_search_call") return release();
    if (item.type !== "message") return [];
    if (item.role === "user") return itemsOf(item.content).flatMap((part) => user(textOf(part.text), cwd));
    if (item.role !== "assistant") return [];
    const text = textOf(item.content);
    const said: Event[] = text === "" ? [] : [{ type: "message", actor, role: "agent", text }];
    messages++;
    return [...release(), ...said];
  }

  return { add, lostResults };
}
