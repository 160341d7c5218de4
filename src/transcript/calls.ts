import { isRecord } from "../input/json.ts";
import type { Event } from "./event.ts";

const MAX_CALLS = 500;
const MAX_SUMMARY = 200;

/** The argument that says most about a call, by the names that the CLIs use. */
const TELLING = ["command", "cmd", "file_path", "filePath", "absolute_path", "path", "pattern", "description"];

/** A tool call in one line, for people. */
export interface CallDigest {
  actor: string;
  name: string;
  summary: string;
  /** Null when no result reached the model. */
  resultLines: number | null;
  isError: boolean;
}

export interface Calls {
  calls: CallDigest[];
  /** How many came after those kept. */
  moreCalls: number;
}

/** Folds a transcript into its first calls. Paths are shown from `root`. */
export function collectCalls(root: string | undefined): { add(event: Event): void; finish(): Calls } {
  const calls: CallDigest[] = [];
  const open = new Map<string, CallDigest>();
  let moreCalls = 0;
  let prefix = root;
  return {
    add(event) {
      if (event.type === "session") prefix ??= event.cwd;
      if (event.type === "call" && calls.length === MAX_CALLS) moreCalls++;
      else if (event.type === "call") {
        const { actor, name, input } = event;
        const call = {
          actor,
          name: name.slice(0, 80),
          summary: summaryOf(input, prefix),
          resultLines: null,
          isError: false,
        };
        calls.push(call);
        open.set(`${actor}\n${event.id}`, call);
      } else if (event.type === "result") {
        const call = open.get(`${event.actor}\n${event.id}`);
        if (!call) return;
        open.delete(`${event.actor}\n${event.id}`);
        call.resultLines = linesIn(event.text);
        call.isError = event.isError;
      }
    },
    finish: () => ({ calls, moreCalls }),
  };
}

function summaryOf(input: unknown, root: string | undefined): string {
  const show = (value: unknown): string =>
    (typeof value === "string" ? value : (JSON.stringify(value) ?? "")).slice(0, 1000);
  const first = isRecord(input) ? TELLING.find((name) => name in input) : undefined;
  const others = isRecord(input)
    ? Object.entries(input).filter(([name]) => name !== first && name !== "description")
    : [];
  const parts = isRecord(input)
    ? [first ? show(input[first]) : "", ...others.slice(0, 6).map(([name, value]) => `${name}=${show(value)}`)]
    : [show(input)];
  const whole = parts.join(" ");
  const text = (root ? whole.replaceAll(`${root}/`, "") : whole).replace(/\s+/g, " ").trim();
  return text.length > MAX_SUMMARY ? `${text.slice(0, MAX_SUMMARY)}…` : text;
}

function linesIn(text: string): number {
  let count = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
