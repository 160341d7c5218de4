import { realpathSync } from "node:fs";
import { InputError } from "../input/error.ts";
import { isFolder } from "../input/folder.ts";
import { counted, shellWord } from "../input/words.ts";
import { readReport } from "../kinds/review/report/read.ts";
import type { Call, Event, Transcript } from "../transcript/event.ts";
import { openTranscript } from "../transcript/index.ts";
import { checkReview } from "./checks/review.ts";
import { isInPassing } from "./review/subject.ts";
import { formatUnread } from "./review/unread.ts";
import { openWorkspace } from "./review/workspace.ts";
import { readSessionFacts } from "./session.ts";

/** An agent that is about to stop. */
export interface Stop {
  log: string;
  cwd?: string;
  message?: string;
}

const MAX_FILES = 30;

/** What to tell an agent whose claim the log does not support. Undefined when it may stop. */
export async function findObjection(stop: Stop, scope: string[]): Promise<string | undefined> {
  const logged = openTranscript([stop.log]);
  if (!logged) throw new InputError({ file: stop.log, message: "is missing, or is no transcript." });
  const { message } = stop;
  const transcript = message === undefined ? logged : { ...logged, events: () => withFinalMessage(logged, message) };
  const facts = readSessionFacts(transcript);
  // The hook's folder follows the agent's `cd`, while the log's is where the session began.
  const isBelow = stop.cwd === undefined || `${stop.cwd}/`.startsWith(`${facts.cwd}/`);
  const folder = isBelow ? facts.cwd : stop.cwd;
  if (folder === undefined || !isFolder(folder)) throw new InputError("the session's folder is not here.");
  const workspace = await openWorkspace(folder, facts.time, new Set([realpathSync(stop.log)]));
  const { verdict, files, claimQuote } = checkReview({ transcript, facts, workspace, patterns: scope });
  if (verdict !== "overclaimed") return undefined;
  const isByReport = readReport(facts.finalMessage).report?.coverage !== undefined;
  if (!isByReport && isInPassing(claimQuote ?? "", facts.lastRequest)) return undefined;
  // A false count names no file, so any unread file may be one of those counted.
  const named = files.filter((file) => file.overclaimed);
  const unread = named.length > 0 ? named : files.filter((file) => !file.read && !file.explained);
  const flags = scope.flatMap((pattern) => ["--scope", pattern]);
  const command = ["overclaim", "audit", stop.log, ...flags, "--all"].map(shellWord).join(" ");
  return [
    `Your final message claims a review that this session's log does not support${claimQuote ? `: "${claimQuote}"` : "."}`,
    `These lines of ${counted(unread.length, "file")} in ${workspace.root} were never shown to you:`,
    ...unread.slice(0, MAX_FILES).map((file) => `- ${formatUnread(file)}`),
    ...(unread.length > MAX_FILES ? [`- and ${unread.length - MAX_FILES} more, which this lists: ${command}`] : []),
    "Read them and update your answer, or say plainly what you did not read.",
  ].join("\n");
}

/**
 * Ends the events with the message that the hook was given. If the log ends otherwise, it is still being written, and
 * each call that has no result yet may have shown whatever it names.
 */
function* withFinalMessage(transcript: Transcript, message: string): Generator<Event> {
  const unanswered = new Set<Call>();
  for (const event of transcript.events()) {
    if (event.type === "call") unanswered.add(event);
    if (event.type === "result") unanswered.delete(event.call);
    if (event.type !== "end") yield event;
    else if (event.finalMessage.trim() !== message.trim()) {
      for (const call of unanswered) yield { type: "gap", reason: "The log is not yet written in full.", call };
    }
  }
  yield { type: "end", finalMessage: message };
}
