import { type Fields, fieldsOf, itemsOf, numberOf, stringOf, textOf } from "../../input/json.ts";
import { createDialogue, type Dialogue } from "../dialogue.ts";
import type { LogEvent, LoggedCall, Reader, Usage } from "../event.ts";
import { classifyFailure } from "../failure.ts";
import { keepEvidence } from "../inherit.ts";
import { readHead } from "../lines.ts";
import { headRecords, readRecords } from "../records.ts";
import { toIsoTime } from "../time.ts";
import { describeCall } from "../tools/describe.ts";
import { findExitCode, PI_TOOLS } from "./tools.ts";

/** What pi keeps under `~/.pi/agent/sessions`, and prints with `--mode json`. */
export const piSession: Reader = {
  format: "pi-session",
  detect: (head) => isHeader(headRecords(head)[0] ?? {}),
  read: readSession,
};

export function findPiFolder(path: string): string | undefined {
  return stringOf(headRecords(readHead(path).text).find(isHeader)?.cwd);
}

function isHeader({ type, id, cwd, timestamp }: Fields): boolean {
  return type === "session" && [id, cwd, timestamp].every((value) => typeof value === "string");
}

/**
 * The entries form a tree, and every branch is read in the order written: going back to an earlier entry undoes no edit
 * or commit, and what was claimed on a branch was still claimed.
 */
function* readSession(path: string): Generator<LogEvent> {
  const dialogue = createDialogue();
  let forkedAt = Number.NaN;
  let lastId: unknown;

  yield { type: "file", path };
  for (const entry of readRecords(path)) {
    if (entry.gap) {
      yield entry.gap;
      if (entry.text.includes('"assistant"')) dialogue.fail();
      continue;
    }
    const { record } = entry;
    const message = fieldsOf(record.message);
    const time = stringOf(record.timestamp) ?? toIsoTime(message.timestamp);
    if (isHeader(record)) {
      if (record.parentSession ?? record.branchedFrom) forkedAt = Date.parse(time ?? "");
      yield { type: "session", cwd: stringOf(record.cwd), startedAt: time };
      continue;
    }
    if ("parentId" in record && record.parentId !== lastId) dialogue.interrupt();
    lastId = record.id;
    if (record.type === "custom_message") {
      yield* dialogue.user({ actor: "", text: textOf(record.content), time, isNotice: true });
    }
    if (record.type !== "message" && record.type !== "message_end") continue;
    const events = readMessage(message, dialogue, time);
    // A fork opens with copies of its parent's entries, which keep their times.
    const isCopy = Date.parse(time ?? "") < forkedAt;
    if (isCopy) dialogue.fail();
    yield* isCopy ? keepEvidence(events) : events;
  }
  yield* dialogue.finish();
}

function readMessage(message: Fields, dialogue: Dialogue, time: string | undefined): LogEvent[] {
  const text = textOf(message.content);
  switch (message.role) {
    case "user":
    case "custom":
      return dialogue.user({ actor: "", text, time, isNotice: message.role === "custom" });
    case "assistant":
      return [...readResponse(message, dialogue, time), readUsage(fieldsOf(message.usage))];
    case "toolResult": {
      const isError = message.isError === true;
      const id = stringOf(message.toolCallId) ?? "";
      dialogue.result({ actor: "", id, text, isError, exitCode: findExitCode(message.toolName, text, isError), time });
      return [];
    }
    case "bashExecution": {
      if (message.excludeFromContext === true) return [];
      const call = toCall({ id: `typed-${time}`, name: "bash", arguments: { command: message.command } }, time);
      const exitCode = numberOf(message.exitCode);
      dialogue.result({
        actor: "",
        id: call.id,
        text: textOf(message.output),
        isError: exitCode !== 0,
        exitCode,
        time,
      });
      return [{ ...call, implicit: true }];
    }
    default:
      return [];
  }
}

function readResponse(
  { content, model, stopReason, errorMessage }: Fields,
  dialogue: Dialogue,
  time?: string,
): LogEvent[] {
  // The calls of a response that broke off are never run.
  if (stopReason === "error" || stopReason === "aborted") {
    dialogue.fail(stopReason === "error" ? classifyFailure(textOf(errorMessage)) : undefined);
    return [];
  }
  const calls = itemsOf(content).flatMap((block) => (block.type === "toolCall" ? toCall(block, time) : []));
  const gaps = calls.flatMap(({ id, action }): LogEvent[] => {
    const reason = `Call ${id} started a subagent. In pi that is an extension's work, whose log is not read.`;
    return action.kind === "delegate" ? [{ type: "gap", reason }] : [];
  });
  const events = dialogue.response({ actor: "", text: textOf(content), calls, time });
  return [{ type: "session", model: stringOf(model) }, ...events, ...gaps];
}

function toCall(block: Fields, time: string | undefined): LoggedCall {
  const description = describeCall(stringOf(block.name) ?? "unknown", block.arguments, PI_TOOLS);
  return { type: "call", actor: "", id: stringOf(block.id) ?? "", ...description, time };
}

function readUsage({ input, output, cacheRead, cacheWrite, cost }: Fields): Usage {
  const cachedTokens = numberOf(cacheRead) ?? 0;
  const inputTokens = (numberOf(input) ?? 0) + (numberOf(cacheWrite) ?? 0) + cachedTokens;
  const costUsd = numberOf(fieldsOf(cost).total);
  return {
    type: "usage",
    inputTokens,
    outputTokens: numberOf(output) ?? 0,
    cachedTokens,
    ...(costUsd ? { costUsd } : {}),
  };
}
