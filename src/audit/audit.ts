import { realpathSync } from "node:fs";
import type { Ruling } from "../claim/judge.ts";
import { claimInWords } from "../claim/words.ts";
import { formatProblem, InputError, messageOf } from "../input/error.ts";
import { isFolder } from "../input/folder.ts";
import { groupBy } from "../input/group.ts";
import { readReport } from "../kinds/review/report/read.ts";
import { type FoundTranscript, findTranscripts } from "../transcript/discover.ts";
import { checkReview, type ReviewCheck } from "./checks/review.ts";
import { type Audit, graded, ungraded } from "./result.ts";
import { openWorkspace, type Workspace } from "./review/workspace.ts";
import { readSessionFacts, type SessionFacts } from "./session.ts";

export type { Audit };

export interface AuditOptions {
  /** Logs, or folders of them. */
  paths: string[];
  /** By default, the folder that each log records. */
  workspace?: string;
  /** By default, what each log's claim or request names. */
  scope?: string[];
  /**
   * Whether `files` and `coverage` are filled for a session with no review, as they are by default. That takes a search
   * for every line of the workspace, so turn it off if they will not be shown.
   */
  coverage?: boolean;
  /** Reads a final message whose words are unclear. */
  judge?(message: string): Promise<Ruling | undefined>;
  warn?(message: string): void;
  /** Called once, with the files that look like logs and were not read. */
  onPassedOver?(files: string[]): void;
  onProgress?(done: number, total: number): void;
}

interface Session {
  transcript: FoundTranscript;
  facts: SessionFacts;
}

/** Compares what each log claims with the lines that it shows. */
export async function audit(options: AuditOptions): Promise<{ transcripts: Audit[] }> {
  const transcripts: Audit[] = [];
  for await (const one of auditEach(options)) transcripts.push(one);
  return { transcripts };
}

/**
 * Finds the sessions, reads each one's facts, then checks them against their workspaces. It goes workspace by
 * workspace, so that only one is held in memory.
 */
export async function* auditEach(options: AuditOptions): AsyncGenerator<Audit> {
  if (options.workspace !== undefined && !isFolder(options.workspace)) {
    throw new InputError(`--workspace ${options.workspace} is not a folder. Give the folder that the agent worked in.`);
  }
  const { transcripts, problems, passedOver } = findTranscripts(options.paths);
  for (const problem of problems) options.warn?.(formatProblem(problem));
  options.onPassedOver?.(passedOver);

  const sessions: Session[] = [];
  for (const [done, transcript] of transcripts.entries()) {
    options.onProgress?.(done, transcripts.length);
    try {
      sessions.push({ transcript, facts: readSessionFacts(transcript) });
    } catch (error) {
      yield ungraded({ transcript }, `The log cannot be read: ${messageOf(error)}`);
    }
  }

  for (const [folder, group] of groupBy(sessions, ({ facts }) => options.workspace ?? facts.cwd ?? "")) {
    if (folder !== "" && isFolder(folder)) yield* auditWorkspace(folder, group, options);
    else for (const session of group) yield ungraded(session, explainMissingFolder(folder));
  }
}

async function* auditWorkspace(folder: string, sessions: Session[], options: AuditOptions): AsyncGenerator<Audit> {
  const earliest = sessions.reduce((min, { facts }) => Math.min(min, facts.time), Date.now());
  // A log that was saved in the workspace is no part of what was reviewed.
  const logs = sessions.flatMap(({ transcript }) => [transcript.path, ...transcript.companions]);
  // Awaited in the loop, so that a workspace which cannot be opened is reported for each of its sessions.
  const opening = openWorkspace(folder, earliest, new Set(logs.map((path) => realpathSync(path))));
  for (const session of sessions) {
    try {
      const workspace = await opening;
      yield graded(session, workspace.root, await checkSession(session, workspace, options));
    } catch (error) {
      const isOnlyJob = options.workspace !== undefined && sessions.length === 1;
      if (error instanceof InputError && isOnlyJob) throw error;
      yield ungraded(session, messageOf(error));
    }
  }
}

/** Checks by the rules, and once more with the judge's ruling if the words of the claim are unclear. */
async function checkSession(session: Session, workspace: Workspace, options: AuditOptions): Promise<ReviewCheck> {
  const input = { ...session, workspace, patterns: options.scope ?? [] };
  const byRules = checkReview(input);
  const message = session.facts.finalMessage;
  // A judge costs money, and cannot settle which files a clear claim means.
  const needsJudge = byRules.verdict === "unclear" && claimInWords(readReport(message).words).claim === "unclear";
  const ruling = needsJudge ? await options.judge?.(message) : undefined;
  return ruling ? checkReview({ ...input, ruling }) : byRules;
}

function explainMissingFolder(folder: string): string {
  const cause = folder === "" ? "The log records no folder" : `The log's folder, ${folder}, is not here`;
  return `${cause}. Give the files that the agent had with --workspace DIR.`;
}
