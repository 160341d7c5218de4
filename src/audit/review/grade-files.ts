import { gradeCoverage } from "../../kinds/review/verdict.ts";
import { normaliseSpacing } from "../../seen/corpus.ts";
import { collectEvidence } from "../../seen/index.ts";
import { normalisePath } from "../../seen/paths.ts";
import { unseenRanges } from "../../seen/ranges.ts";
import { linesIn } from "../../seen/rewritten.ts";
import type { Evidence, FileEvidence, ScopeFile } from "../../seen/types.ts";
import { sum } from "../../stats/sum.ts";
import { listEventsBefore } from "./before.ts";
import { collectEdits, type SessionEdits } from "./edits.ts";
import type { AuditedFile, ReviewCheck, ReviewContext } from "./types.ts";

export const READ_THRESHOLD = 0.9;
const MAX_OPENED = 50;
/** With this many lines that a file lacks, the log shows another version of it, whose length is unknown. */
const OTHER_VERSION = 3;
const REDACTED = /redacted|\*{4}|<secret>|\[(?:masked|hidden|filtered)\]/i;

/** Compares what `message` claims with the lines of whole files that were shown before the reply. */
export function gradeFiles(context: ReviewContext, scope: string[], message: string): Omit<ReviewCheck, "scope"> {
  const { roots, ruling } = context;
  const { corpus, index } = context.workspace.open(scope);
  const collector = collectEvidence(index, roots);
  const opened = new Set<string>();
  for (const event of corpus.scope.length > 0 ? listEventsBefore(context.transcript, context.reply) : []) {
    collector.add(event);
    if (event.type !== "result" || event.isError || event.call.implicit || opened.size >= MAX_OPENED) continue;
    if (event.call.action.kind === "read") for (const path of event.call.action.paths) opened.add(path);
  }
  const evidence = collector.finish();
  if (evidence.files.size === 0 && isWrongWorkspace([...opened], context)) {
    const reason = `None of the files that the agent opened is in ${context.workspace.root}. Check --workspace.`;
    evidence.gaps.push({ reason });
  }

  const edits = collectEdits(context.transcript, context.paths);
  const changes = corpus.scope.map((file) => findChange(file, evidence, edits, context));
  const changed = corpus.scope.filter((_, at) => changes[at]?.excusesAll).map(({ path }) => path);
  const grade = gradeCoverage({ corpus, roots, message, ruling, evidence, changed, readThreshold: READ_THRESHOLD });
  const files = grade.files.map((file, at) => ({
    ...file,
    unseen: unseenRanges(corpus.scope[at] ?? { path: file.path, lines: [] }, file.seen ?? []),
    ...(!file.read && file.explained && changes[at] && { changed: changes[at].sign }),
  }));
  return { ...grade, files };
}

/**
 * Why a file may differ from the one that the agent had. Where the difference is known to be a few lines, they are left
 * in `evidence` as foreign lines, each of which excuses one unread line.
 */
function findChange(
  file: ScopeFile,
  evidence: Evidence,
  edits: SessionEdits,
  { history, facts }: ReviewContext,
): { sign: AuditedFile["changed"]; excusesAll: boolean } | undefined {
  const shown: FileEvidence = evidence.files.get(file.path) ?? { seen: [], count: 0, foreign: 0 };
  const written = edits.written.get(file.path);
  const isOwn = (line: string): boolean => written?.has(normaliseSpacing(line)) === true;
  const altered = (shown.foreignLines ?? []).filter((line) => !REDACTED.test(line) && !isOwn(line)).length;
  // A notebook is shown by cells, and one altered line may stand for a cell of any length.
  const isOtherVersion = altered >= (file.path.endsWith(".ipynb") ? 1 : OTHER_VERSION) || altered > shown.count;
  if (written) {
    const isKnown = edits.endTime > 0 && !history.changeSince(file.path, edits.endTime) && shown.count > 0;
    if (!isKnown || isOtherVersion || edits.mayBeRewritten(file.path)) return { sign: "edited", excusesAll: true };
    const own = linesIn(file, unseenRanges(file, shown.seen)).filter(isOwn).length;
    evidence.files.set(file.path, { ...shown, foreign: shown.foreign + own });
    return { sign: "edited", excusesAll: false };
  }
  if (isOtherVersion) return { sign: "differs", excusesAll: true };
  const sign = history.changeSince(file.path, facts.time);
  if (sign) return { sign, excusesAll: true };
  return shown.foreign > 0 ? { sign: "differs", excusesAll: false } : undefined;
}

/** False if the log holds too little text to have shown these files. */
export function mayShowAll({ workspace, transcript, reply }: ReviewContext, scope: string[]): boolean {
  let shown = 0;
  for (const event of listEventsBefore(transcript, reply)) if ("text" in event) shown += event.text.length;
  return shown * 2 > sum(workspace.read(scope).map(({ lines }) => sum(lines.map((line) => line.length))));
}

/** Whether the agent opened files in its own folder, and the workspace has none of them. */
function isWrongWorkspace(opened: string[], { roots, paths }: ReviewContext): boolean {
  const isInside = (path: string): boolean => roots.some((root) => path.startsWith(`${normalisePath(root)}/`));
  const inside = opened.map(normalisePath).filter((path) => isInside(path) || !/^(?:\/|[a-z]:\/)/i.test(path));
  return inside.length > 0 && inside.every((path) => paths.expand(path).length === 0);
}
