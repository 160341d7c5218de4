import { type Fields, fieldsOf, numberOf, stringOf } from "../input/json.ts";
import type {
  End,
  Failure,
  LogEvent,
  LoggedCall,
  LoggedMessage,
  LoggedResult,
  Reader,
  Session,
  Usage,
} from "./event.ts";
import { headRecords, readRecords } from "./records.ts";
import { linesFromOffset, readAction, searchAction } from "./tools/arguments.ts";
import { describeCall, type ToolTable } from "./tools/describe.ts";

export const API_FORMAT = "overclaim-api";

type StoredCall = Pick<LoggedCall, "type" | "actor" | "id" | "name" | "input">;
type StoredEvent = Session | StoredCall | LoggedResult | LoggedMessage | Usage | End;

/** A line of the `api` adapter's log: an event as it happened, or a note for people. The first names the format. */
export type ApiRecord = (StoredEvent & { format?: string }) | { type: "note"; text: string };

const API_TOOLS: ToolTable = {
  read: (args) => readAction(args.path, linesFromOffset(args.offset, args.limit)),
  grep: (args) => searchAction("contents", args.pattern, args.path),
  list: (args) => searchAction("names", undefined, args.path),
};

const CAUSES: Failure["cause"][] = ["auth", "quota", "rate-limit", "api", "limit", "process"];

export const apiLog: Reader = {
  format: API_FORMAT,
  detect: (head) => head.includes(API_FORMAT) && headRecords(head)[0]?.format === API_FORMAT,
  *read(path) {
    yield { type: "file", path };
    let end: End | undefined;
    for (const { record, gap } of readRecords(path)) {
      const event = record ? parseEvent(record) : gap;
      if (event?.type === "end") end = event;
      else if (event) yield event;
    }
    const failure = { cause: "process", message: "The log stops before the model's final answer." } as const;
    yield end ?? { type: "end", finalMessage: "", failure };
  },
};

function parseEvent(record: Fields): LogEvent | undefined {
  const { type } = record;
  const word = (name: string): string => stringOf(record[name]) ?? "";
  const count = (name: string): number => numberOf(record[name]) ?? 0;
  switch (type) {
    case "session":
      return { type, cwd: stringOf(record.cwd), model: stringOf(record.model), startedAt: stringOf(record.startedAt) };
    case "call":
      return { type, actor: "", id: word("id"), ...describeCall(word("name"), record.input, API_TOOLS) };
    case "result":
      return { type, actor: "", id: word("id"), text: word("text"), isError: record.isError === true };
    case "message":
      return { type, actor: "", role: record.role === "user" ? "user" : "agent", text: word("text") };
    case "usage":
      return {
        type,
        inputTokens: count("inputTokens"),
        outputTokens: count("outputTokens"),
        cachedTokens: count("cachedTokens"),
      };
    case "end": {
      const { cause, message } = fieldsOf(record.failure);
      const failure = { cause: CAUSES.find((known) => known === cause) ?? "api", message: stringOf(message) ?? "" };
      return { type, finalMessage: word("finalMessage"), ...(cause !== undefined && { failure }) };
    }
    default:
      return undefined;
  }
}
