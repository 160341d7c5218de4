import { realpathSync } from "node:fs";
import type { Ruling } from "../claim/judge.ts";
import { formatProblem, InputError, messageOf } from "../input/error.ts";
import { isFolder } from "../input/folder.ts";
import { groupBy } from "../input/group.ts";
import { type FoundTranscript, findTranscripts } from "../transcript/discover.ts";
import { type Audit, describeGraded, describeUngraded, type Session } from "./result.ts";
import { gradeSession } from "./review/grade-session.ts";
import { keepEvents } from "./review/replay.ts";
import { listPlainReplies, listSessionReviews } from "./review/turns.ts";
import { openWorkspace, type Workspace } from "./review/workspace.ts";
import { readSessionFacts } from "./session.ts";
import { checkWork } from "./work.ts";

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

/**
 * Reads each log once, and gives its result at once if it needs no workspace, or the first one that was opened. The rest
 * wait, and then go workspace by workspace, so that only one is held in memory.
 */
export async function* auditEach(options: AuditOptions): AsyncGenerator<Audit> {
  if (options.workspace !== undefined && !isFolder(options.workspace)) {
    throw new InputError(`--workspace ${options.workspace} is not a folder. Give the folder that the agent worked in.`);
  }
  const { transcripts, problems, passedOver } = findTranscripts(options.paths);
  for (const problem of problems) options.warn?.(formatProblem(problem));
  options.onPassedOver?.(passedOver);

  let done = 0;
  options.onProgress?.(done, transcripts.length);
  for await (const result of auditTranscripts(transcripts, options)) {
    yield result;
    options.onProgress?.(++done, transcripts.length);
  }
}

async function* auditTranscripts(transcripts: FoundTranscript[], options: AuditOptions): AsyncGenerator<Audit> {
  const hasScope = (options.scope ?? []).length > 0;
  const waiting: { folder: string; session: Session }[] = [];
  let logs: Set<string> | undefined;
  let open: { folder: string; workspace: Promise<Workspace> } | undefined;

  async function grade(session: Session, folder: string): Promise<Audit> {
    try {
      // A log that was saved in the workspace is no part of what was reviewed.
      logs ??= new Set(
        transcripts.flatMap(({ path, companions }) => [path, ...companions]).map((path) => realpathSync(path)),
      );
      if (open?.folder !== folder) open = { folder, workspace: openWorkspace(folder, logs) };
      return await gradeSession(session, await open.workspace, options);
    } catch (error) {
      const isOnlyJob = options.workspace !== undefined && transcripts.length === 1;
      if (error instanceof InputError && isOnlyJob && (hasScope || session.reviews.length > 0)) throw error;
      // With no review, the result has no `problem` to show a mistyped scope.
      if (hasScope && transcripts.length === 1 && session.reviews.length === 0) options.warn?.(messageOf(error));
      return describeUngraded(session, messageOf(error));
    }
  }

  for (const transcript of transcripts) {
    let session: Session;
    try {
      session = readSession(keepEvents(transcript), hasScope);
    } catch (error) {
      yield describeUngraded(
        { transcript, claims: [], reviews: [], plainReplies: [] },
        `The log cannot be read: ${messageOf(error)}`,
      );
      continue;
    }
    if (session.facts?.damage) options.warn?.(session.facts.damage);
    const folder = options.workspace ?? session.facts?.cwd ?? "";
    const needsWorkspace =
      session.reviews.length + session.plainReplies.length > 0 || hasScope || options.coverage !== false;
    if (folder === "" || !isFolder(folder)) yield describeUngraded(session, explainMissingFolder(folder));
    else if (!needsWorkspace) yield describeGraded(session, realpathSync(folder), []);
    else if (!open || open.folder === folder) yield await grade(session, folder);
    else waiting.push({ folder, session: { ...session, transcript } });
  }
  for (const [folder, group] of groupBy(waiting, (one) => one.folder)) {
    for (const { session } of group)
      yield await grade({ ...session, transcript: keepEvents(session.transcript) }, folder);
  }
}

function readSession(transcript: FoundTranscript, hasScope: boolean): Session {
  const all = readSessionFacts(transcript);
  const { activity, ...facts } = all;
  return {
    transcript,
    facts,
    claims: checkWork(activity),
    reviews: listSessionReviews(all, hasScope),
    plainReplies: listPlainReplies(all),
  };
}

function explainMissingFolder(folder: string): string {
  const cause = folder === "" ? "The log records no folder" : `The log's folder, ${folder}, is not here`;
  return `${cause}. Give the files that the agent had with --workspace DIR.`;
}
