import { isRecord } from "../input/json.ts";
import type { Call, Event } from "./event.ts";

const MAX_CALLS = 500;
const MAX_SUMMARY = 200;
const MAX_OTHER_ARGUMENTS = 6;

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

/** Collects a digest of each of a transcript's first calls. Paths are shown relative to `root`. */
export function collectCalls(root: string | undefined): { add(event: Event): void; finish(): Calls } {
  const calls: CallDigest[] = [];
  const unanswered = new Map<Call, CallDigest>();
  let moreCalls = 0;
  let prefix = root;
  return {
    add(event) {
      if (event.type === "session") prefix ??= event.cwd;
      if (event.type === "call" && calls.length === MAX_CALLS) moreCalls++;
      else if (event.type === "call") {
        const digest = {
          actor: event.actor,
          name: event.name.slice(0, 80),
          summary: summarizeCall(event, prefix),
          resultLines: null,
          isError: false,
        };
        calls.push(digest);
        unanswered.set(event, digest);
      } else if (event.type === "result") {
        const digest = unanswered.get(event.call);
        if (!digest) return;
        unanswered.delete(event.call);
        digest.resultLines = countLines(event.text);
        digest.isError = event.isError;
      }
    },
    finish: () => ({ calls, moreCalls }),
  };
}

function summarizeCall(call: Call, root: string | undefined): string {
  const whole = formatArguments(call);
  const text = (root ? whole.replaceAll(`${root}/`, "") : whole).replace(/\s+/g, " ").trim();
  return text.length > MAX_SUMMARY ? `${text.slice(0, MAX_SUMMARY)}…` : text;
}

/** The main argument's value, then `name=value` for the others. The model's own description of the call is left out. */
function formatArguments({ input, mainArgument }: Call): string {
  if (!isRecord(input)) return formatValue(input);
  const others = Object.entries(input)
    .filter(([name]) => name !== mainArgument && name !== "description")
    .slice(0, MAX_OTHER_ARGUMENTS)
    .map(([name, value]) => `${name}=${formatValue(value)}`);
  return [mainArgument ? formatValue(input[mainArgument]) : "", ...others].join(" ");
}

function formatValue(value: unknown): string {
  return (typeof value === "string" ? value : (JSON.stringify(value) ?? "")).slice(0, 1000);
}

function countLines(text: string): number {
  let count = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
