import { type Fields, fieldsOf, isRecord, itemsOf, stringOf, textOf } from "../../input/json.ts";
import { createDialogue } from "../dialogue.ts";
import type { LogEvent, LoggedCall, Reader } from "../event.ts";
import { classifyFailure } from "../failure.ts";
import { readHead } from "../lines.ts";
import { headRecords, readRecords } from "../records.ts";
import { describeCall } from "../tools/describe.ts";
import { trackSubagents } from "./subagents.ts";
import { COPILOT_TOOLS, findExitCode } from "./tools.ts";
import { createUsageCounter } from "./usage.ts";

const MARKS = new Set<unknown>(["session.start", "user.message", "assistant.message"]);

/** What Copilot CLI keeps under `~/.copilot/session-state`, and prints with `--output-format json`. */
export const copilotEvents: Reader = {
  format: "copilot-events",
  detect: (head) => headRecords(head).some(({ type, data }) => MARKS.has(type) && isRecord(data)),
  read: readEvents,
};

export function findCopilotFolder(path: string): string | undefined {
  const start = headRecords(readHead(path).text).find(({ type }) => type === "session.start");
  return stringOf(fieldsOf(fieldsOf(start?.data).context).cwd);
}

function* readEvents(path: string): Generator<LogEvent> {
  const dialogue = createDialogue();
  const subagents = trackSubagents();
  const meter = createUsageCounter();
  const requested = new Set<string>();
  let cwd: string | undefined;
  let model: string | undefined;
  /** It may be "auto", so the model of a response comes first. */
  let selected: string | undefined;

  yield { type: "file", path };
  for (const entry of readRecords(path)) {
    if (entry.gap) {
      yield entry.gap;
      if (entry.text.includes('"assistant.message"')) dialogue.fail();
      continue;
    }
    const { type, timestamp } = entry.record;
    const data = fieldsOf(entry.record.data);
    const actor = subagents.findActor(entry.record, data);
    const time = stringOf(timestamp);
    const id = stringOf(data.toolCallId) ?? "";
    const toCall = (request: Fields): LoggedCall => {
      const call = describeCall(
        stringOf(request.name ?? request.toolName) ?? "unknown",
        request.arguments,
        COPILOT_TOOLS,
      );
      const callId = stringOf(request.toolCallId) ?? "";
      requested.add(callId);
      return { type: "call", actor, id: callId, ...call, cwd, time };
    };
    meter.add(type, data);
    if (actor === "" && type === "assistant.message" && model === undefined) {
      model = stringOf(data.model) ?? selected;
      if (model !== undefined) yield { type: "session", model };
    } else if (actor === "") selected = stringOf(data.selectedModel ?? data.newModel) ?? selected;

    switch (type) {
      case "session.start":
      case "session.resume":
        cwd = stringOf(fieldsOf(data.context).cwd) ?? cwd;
        yield { type: "session", cwd, cliVersion: stringOf(data.copilotVersion), startedAt: time };
        break;
      case "session.context_changed":
        cwd = stringOf(data.cwd) ?? cwd;
        break;
      case "user.message":
      case "system.notification":
        yield* dialogue.user({ actor, text: textOf(data.content), time, isNotice: isNotice(type, data) });
        break;
      case "assistant.message":
        yield* dialogue.response({
          actor,
          text: textOf(data.content),
          calls: itemsOf(data.toolRequests).map(toCall),
          time,
        });
        break;
      case "session.task_complete":
        yield* dialogue.response({ actor, text: textOf(data.summary), calls: [], time });
        break;
      case "tool.user_requested":
        yield { ...toCall(data), implicit: true };
        break;
      case "tool.execution_start":
        if (!requested.has(id)) yield toCall(data);
        break;
      case "tool.execution_complete": {
        // `detailedContent` is for the screen, and may hold more than the model was sent.
        const text = textOf(fieldsOf(data.result).content ?? fieldsOf(data.error).message);
        const exitCode = findExitCode(data, text);
        requested.delete(id);
        dialogue.result({ actor, id, text, isError: data.success === false || Boolean(exitCode), exitCode, time });
        break;
      }
      case "abort":
        dialogue.interrupt();
        break;
      case "session.error":
        if (actor === "") dialogue.fail(classifyFailure(textOf(data.message), data.statusCode, data.errorType));
        break;
    }
  }
  const usage = meter.total();
  if (usage) yield { type: "usage", ...usage };
  yield* subagents.listGaps();
  yield* dialogue.finish();
}

/** Skills, other agents and the autopilot also write in the user's name. */
function isNotice(type: string, { source, isAutopilotContinuation }: Fields): boolean {
  return (
    type !== "user.message" || isAutopilotContinuation === true || /^(?:skill|agent|system)\b/.test(textOf(source))
  );
}
