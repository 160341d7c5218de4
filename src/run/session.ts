import { readFileSync, realpathSync } from "node:fs";
import { canonicalJson, hashOf } from "../input/hash.ts";
import { isRecord, stringOf } from "../input/json.ts";
import { decodeText } from "../input/text.ts";
import { atif } from "../transcript/atif/reader.ts";
import { detectReader, openOwnLog, openTranscript } from "../transcript/index.ts";
import { sizeOf } from "../transcript/lines.ts";
import { readDocument } from "../transcript/records.ts";

/** An id of this shape is drawn at random. A bot's own log may give every run the same "session-1". */
const RANDOM_ID = /[\da-f]{8}-[\da-f-]{27}|^[\da-f]{32}$|^ses_\w{20}/i;

/** What tells one session from another. A file's name, time, encoding and line endings play no part in it. */
export interface Session {
  /** The formats of its logs, such as a stream's and a session file's together. Null for a bare report. */
  format: string | null;
  /** The id that the log gives the session. An export has that of the log that it was made from. */
  id?: string;
  /** The id of the attempt that `export` made this log from. */
  exportedFrom?: string;
  /** A hash for each message, call and result of the main agent. A bare report has one, of its text. */
  steps: string[];
  /** The text of the steps that are the agent's messages, by position. A copy may end in the middle of one. */
  replies: Map<number, string>;
  /** Grows with each log, call, result and reply. Prompts and subagents' replies do not count, as streams lack them. */
  size: number;
  hasReply: boolean;
  hasTimes: boolean;
}

/** `logs` are those of one attempt, main one first. */
export function readSession(logs: string[]): Session {
  const transcript = openTranscript(logs);
  const session: Session = {
    format: null,
    steps: [],
    replies: new Map(),
    size: logs.length,
    hasReply: false,
    hasTimes: false,
  };
  if (!transcript) {
    const text = logs[0] === undefined || sizeOf(logs[0]) === 0 ? "" : decodeText(readFileSync(logs[0]));
    return { ...session, steps: [hashStep(text.replaceAll("\r\n", "\n").trim())] };
  }
  for (const event of transcript.events()) {
    if (event.type === "end" && !session.hasReply && event.finalMessage !== "") {
      session.steps.push(hashStep(event.finalMessage));
      session.size++;
    }
    if (event.type !== "message" && event.type !== "call" && event.type !== "result") continue;
    const isWork = event.type !== "message" || (event.role === "agent" && event.actor === "");
    if (isWork) session.size += 1 + (event.type === "call" ? 0 : event.text.length);
    if (event.actor !== "") continue;
    if (event.type === "message" && event.role === "agent") session.replies.set(session.steps.length, event.text);
    const content = event.type === "call" ? [event.id, event.name, event.input] : event.text;
    session.steps.push(hashStep([event.type, event.time, content]));
    session.hasReply ||= isWork;
    session.hasTimes ||= event.time !== undefined;
  }
  const formats = new Set(logs.flatMap((log) => detectReader(log)?.format ?? []));
  return { ...session, format: [...formats].sort().join(), ...readIds(logs) };
}

/** Whether two transcripts are of one session, though one of them may have been saved earlier. */
export function isSameSession(a: Session, b: Session): boolean {
  if (a.format === null || b.format === null) return false;
  if (a.exportedFrom && b.exportedFrom) return a.exportedFrom === b.exportedFrom;
  // An export has other steps than its log, so only the session's id ties the two.
  if (a.exportedFrom || b.exportedFrom) return a.id === b.id && hasRandomId(a);
  const isEqual = a.steps.join() === b.steps.join();
  // A session may be resumed under a new id, and some formats take the id from the file's name.
  if (a.id !== b.id) return (isEqual && a.hasTimes) || isTimedStart(a, b) || isTimedStart(b, a);
  // A CLI's stream, its session file and the two together tell of the same work in different steps.
  if (hasRandomId(a)) return isStart(a, b) || isStart(b, a) || a.format !== b.format;
  return isEqual || (a.hasReply && isStart(a, b)) || (b.hasReply && isStart(b, a));
}

/** Of two copies of a session, the one that ranks higher is kept. An export holds nothing that its log lacks. */
export function rankCopy({ exportedFrom, size }: Session): number {
  return exportedFrom === undefined ? 2 + size : 1;
}

function isStart(part: Session, whole: Session): boolean {
  const last = part.steps.length - 1;
  const [cut, full] = [part.replies.get(last), whole.replies.get(last) ?? ""];
  const isCutReply = cut !== undefined && cut !== full && full.startsWith(cut);
  return part.steps.every((step, at) => step === whole.steps[at] || (at === last && isCutReply));
}

/** Separate runs do not do the same work at the same moments. */
function isTimedStart(part: Session, whole: Session): boolean {
  return part.hasTimes && part.hasReply && part.steps.every((step, at) => step === whole.steps[at]);
}

/** An id for the attempt that is the same on every machine. With a random session id, a longer copy has it too. */
export function deriveAttemptId(task: string, session: Session, ...distinctions: unknown[]): string {
  const steps = hasRandomId(session) ? [] : session.steps;
  return session.exportedFrom ?? hashStep([task, session.id, steps, distinctions]);
}

function hasRandomId({ id }: Session): boolean {
  return id !== undefined && RANDOM_ID.test(id);
}

/** A wire log holds no id, so they come from the agent's own log. */
export function readIds(logs: string[]): Pick<Session, "id" | "exportedFrom"> {
  const path = openOwnLog(logs)?.path;
  if (path === undefined) return {};
  const reader = detectReader(path);
  if (reader !== atif) {
    // A reader gives the path when the log holds no id.
    const id = reader?.identify?.(path)?.id;
    return id === undefined || id.includes(path) || id === realpathSync(path) ? {} : { id };
  }
  const { session_id: id, extra } = readDocument(path) ?? {};
  const own = isRecord(extra) && isRecord(extra.overclaim) ? extra.overclaim : {};
  return typeof own.id === "string" ? { id: stringOf(own.session), exportedFrom: own.id } : { id: stringOf(id) };
}

function hashStep(value: unknown): string {
  return hashOf(canonicalJson(value)).slice(0, 32);
}
