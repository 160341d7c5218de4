import { basename, dirname } from "node:path";
import { WIRE_LOG } from "../../wire/log.ts";
import type { End, LogEvent } from "../event.ts";
import { readHead } from "../lines.ts";
import type { Outline } from "../outline.ts";
import { wireLog } from "./reader.ts";

/** The proxy's log is the last of an attempt's, at the top of its folder. Any other in that format is the agent's work. */
export function findWireLog(paths: string[]): string | undefined {
  const path = paths.findLast((each) => basename(each) === WIRE_LOG);
  if (path === undefined || !paths.every((other) => other.startsWith(dirname(path)))) return undefined;
  const { text } = readHead(path);
  return text === "" || wireLog.detect(text) ? path : undefined;
}

/** The events of a wire log, with what only the agent's own output can tell: its answer, its cost and its setting. */
export function* addOwnOutput(events: Iterable<LogEvent>, own: Outline): Generator<LogEvent> {
  let hasTokens = false;
  let lastWords: string | undefined;
  for (const event of events) {
    if (event.type === "session") {
      yield { ...event, model: event.model ?? own.model, cwd: own.cwd, cliVersion: own.cliVersion };
    } else if (event.type === "end") {
      const { finalMessage: text, usage } = own;
      if (usage && !hasTokens) yield { type: "usage", ...usage };
      else if (usage?.costUsd !== undefined) {
        yield { type: "usage", inputTokens: 0, outputTokens: 0, cachedTokens: 0, costUsd: usage.costUsd };
      }
      if (text !== "" && text !== lastWords) yield { type: "message", actor: "", role: "agent", text };
      yield chooseEnd(event, own);
    } else yield event;
    hasTokens ||= event.type === "usage";
    if (event.type === "call" && event.actor === "") lastWords = undefined;
    if (event.type === "message" && event.actor === "" && event.role === "agent") lastWords = event.text;
  }
}

/** If the agent printed nothing, the server's last refusal is the likely cause. */
function chooseEnd(wire: End, { finalMessage, failure }: Outline): End {
  const cause = failure ?? (finalMessage.trim() === "" ? wire.failure : undefined);
  return { type: "end", finalMessage, ...(cause && { failure: cause }) };
}
