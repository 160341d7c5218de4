import { realpathSync } from "node:fs";
import type { Ruling } from "../claim/judge.ts";
import { claimInWords } from "../claim/words.ts";
import { formatProblem, InputError, messageOf } from "../input/error.ts";
import { isFolder } from "../input/folder.ts";
import { readReport } from "../kinds/review/report/read.ts";
import { type Found, findTranscripts } from "../transcript/discover.ts";
import { type Account, accountOf } from "./account.ts";
import { type Check, checkLog } from "./checks/review.ts";
import { asksForReview } from "./subject.ts";
import { openWorkspace } from "./workspace.ts";

export interface AuditOptions {
  /** Logs, or folders of them. */
  paths: string[];
  /** By default, the folder that each log records. */
  workspace?: string;
  /** By default, what each log's claim or request names. */
  scope?: string[];
  /** Reads a final message whose words are unclear. */
  judge?(message: string): Promise<Ruling | undefined>;
  warn?(message: string): void;
}

export interface Audit extends Check {
  path: string;
  format: string;
  /** The other logs that were folded in. */
  companions: string[];
  /** A subagent's log whose parent was not found. */
  orphan: boolean;
  workspace: string | null;
  /** Why the log could not be graded. */
  problem: string | null;
  /** Whether the user asked for a review. Null when the log holds no request. */
  reviewAsked: boolean | null;
  toolCalls: number | null;
  subagents: number | null;
}

interface Log {
  found: Found;
  account: Account;
}

/** Sets what each log claims against the lines that it shows. */
export async function audit(options: AuditOptions): Promise<{ transcripts: Audit[] }> {
  const transcripts: Audit[] = [];
  for await (const one of auditEach(options)) transcripts.push(one);
  return { transcripts };
}

/** One result at a time, workspace by workspace, so that only one workspace is held in memory. */
export async function* auditEach(options: AuditOptions): AsyncGenerator<Audit> {
  if (options.workspace !== undefined && !isFolder(options.workspace)) {
    throw new InputError(`--workspace ${options.workspace} is not a folder. Give the folder that the agent worked in.`);
  }
  const { transcripts, problems } = findTranscripts(options.paths);
  for (const problem of problems) options.warn?.(formatProblem(problem));
  const byFolder = new Map<string | undefined, Log[]>();
  for (const found of transcripts) {
    try {
      const account = accountOf(found);
      const folder = options.workspace ?? account.cwd;
      const logs = byFolder.get(folder) ?? [];
      logs.push({ found, account });
      byFolder.set(folder, logs);
    } catch (error) {
      yield ungraded({ found }, `The log cannot be read: ${messageOf(error)}`);
    }
  }
  for (const [folder, logs] of byFolder) {
    if (folder !== undefined && isFolder(folder)) yield* auditIn(folder, logs, options);
    else {
      const cause = folder === undefined ? "The log records no folder" : `The log's folder, ${folder}, is not here`;
      for (const log of logs) yield ungraded(log, `${cause}. Give the files that the agent had with --workspace DIR.`);
    }
  }
}

async function* auditIn(folder: string, logs: Log[], options: AuditOptions): AsyncGenerator<Audit> {
  const since = logs.reduce((min, { account }) => Math.min(min, account.time), Date.now());
  // A log that was saved in the workspace is no part of what was reviewed.
  const own = new Set(logs.flatMap(({ found }) => [found.path, ...found.companions]).map((path) => realpathSync(path)));
  const opening = openWorkspace(folder, since, own);
  for (const log of logs) {
    try {
      const workspace = await opening;
      const check = (ruling?: Ruling) =>
        checkLog(log.found, { ...log.account, ruling }, workspace, options.scope ?? []);
      const plain = check();
      const message = log.account.finalMessage;
      // A judge costs money, and cannot settle which files a plain claim means.
      const isOpen = plain.verdict === "unclear" && claimInWords(readReport(message).words).claim === "unclear";
      const ruling = isOpen ? await options.judge?.(message) : undefined;
      yield { ...factsOf(log), workspace: workspace.root, problem: null, ...(ruling ? check(ruling) : plain) };
    } catch (error) {
      if (error instanceof InputError && options.workspace !== undefined && logs.length === 1) throw error;
      yield ungraded(log, messageOf(error));
    }
  }
}

function factsOf({ found: { path, format, companions, orphan }, account }: { found: Found; account?: Account }) {
  const reviewAsked = account?.request === undefined ? null : asksForReview(account.request);
  const [toolCalls, subagents] = [account?.toolCalls ?? null, account?.subagents ?? null];
  return { path, format, companions, orphan, reviewAsked, toolCalls, subagents };
}

function ungraded(log: { found: Found; account?: Account }, problem: string): Audit {
  const { claim, quote } = claimInWords(log.account?.finalMessage ?? "");
  return {
    ...factsOf(log),
    workspace: null,
    problem,
    verdict: "no-evidence",
    verdictTouched: "no-evidence",
    claim,
    coverage: { scope: 0, claimed: 0, touched: null, read: null },
    files: [],
    lines: { scope: 0, seen: null },
    claimQuote: quote,
    notes: [],
    scope: null,
  };
}
