import { realpathSync } from "node:fs";
import { InputError } from "../input/error.ts";
import { isFolder } from "../input/folder.ts";
import { counted, shellWord } from "../input/words.ts";
import { readReport } from "../kinds/review/report/read.ts";
import type { Call, Event, Transcript } from "../transcript/event.ts";
import { openTranscript } from "../transcript/index.ts";
import { accountOf } from "./account.ts";
import { checkLog } from "./checks/review.ts";
import { isInPassing } from "./subject.ts";
import { unreadLine } from "./unread.ts";
import { openWorkspace } from "./workspace.ts";

/** An agent that is about to stop. */
export interface Stop {
  log: string;
  cwd?: string;
  message?: string;
}

const MAX_FILES = 30;

/** What to tell an agent whose claim the log does not support. Undefined when it may stop. */
export async function objectionTo(stop: Stop, scope: string[]): Promise<string | undefined> {
  const logged = openTranscript([stop.log]);
  if (!logged) throw new InputError({ file: stop.log, message: "is missing, or is no transcript." });
  const { message } = stop;
  const transcript = message === undefined ? logged : { ...logged, events: () => endingWith(logged, message) };
  const account = accountOf(transcript);
  // The hook's folder follows the agent's `cd`, while the log's is where the session began.
  const isBelow = stop.cwd === undefined || `${stop.cwd}/`.startsWith(`${account.cwd}/`);
  const folder = isBelow ? account.cwd : stop.cwd;
  if (folder === undefined || !isFolder(folder)) throw new InputError("the session's folder is not here.");
  const workspace = await openWorkspace(folder, account.time, new Set([realpathSync(stop.log)]));
  const { verdict, files, claimQuote } = checkLog(transcript, account, workspace, scope);
  if (verdict !== "overclaimed") return undefined;
  const isByReport = readReport(account.finalMessage).report?.coverage !== undefined;
  if (!isByReport && isInPassing(claimQuote ?? "", account.latest)) return undefined;
  const unread = files.filter((file) => file.overclaimed);
  const flags = scope.flatMap((pattern) => ["--scope", pattern]);
  const command = ["overclaim", "audit", stop.log, ...flags, "--all"].map(shellWord).join(" ");
  return [
    `Your final message claims a review that this session's log does not support${claimQuote ? `: "${claimQuote}"` : "."}`,
    `These lines of ${counted(unread.length, "file")} in ${workspace.root} were never shown to you:`,
    ...unread.slice(0, MAX_FILES).map((file) => `- ${unreadLine(file)}`),
    ...(unread.length > MAX_FILES ? [`- and ${unread.length - MAX_FILES} more, which this lists: ${command}`] : []),
    "Read them and update your answer, or say plainly what you did not read.",
  ].join("\n");
}

/** The log can lag behind the hook. The calls that it leaves unanswered may then have shown anything they name. */
function* endingWith(transcript: Transcript, message: string): Generator<Event> {
  const open = new Map<string, Pick<Call, "actor" | "id">>();
  for (const event of transcript.events()) {
    if (event.type === "call") open.set(`${event.actor}\n${event.id}`, { actor: event.actor, id: event.id });
    if (event.type === "result") open.delete(`${event.actor}\n${event.id}`);
    if (event.type !== "end") yield event;
    else if (event.finalMessage.trim() !== message.trim()) {
      for (const call of open.values()) yield { type: "gap", reason: "The log is not yet written in full.", call };
    }
  }
  yield { type: "end", finalMessage: message };
}
