import { groupBy } from "../../input/group.ts";
import type { PathResolver } from "../../kinds/review/paths.ts";
import { resolveScope } from "../../task/scope.ts";
import type { DiffView } from "./change.ts";
import type { ReviewReply } from "./turns.ts";

/** The files of the change that was to be reviewed. */
export interface ChangeScope {
  files: string[];
  /** The outputs that are about this change. */
  views: DiffView[];
  /** False when the log shows several changes, and any of them may be the one meant. */
  isCertain: boolean;
  /** False when there may be more files: their list was cut, or the log has a longer one too. */
  isWhole: boolean;
}

const GENERATED =
  /(?:^|\/)(?:vendor|dist|node_modules|__snapshots__)\/|\.(?:snap|min\.js|pb\.go|map|svg)$|[._]gen(?:erated)?\./;

/** Nothing if the log never lists the change. The latest turn that lists one decides. */
export function findChangeScope(
  all: DiffView[],
  reply: ReviewReply,
  paths: PathResolver,
  isCommit = false,
): ChangeScope | undefined {
  const lists = all.filter(
    ({ command, isPrompt, files }) =>
      files.length > 0 && (isPrompt || (command?.coversChange && command.key !== undefined)),
  );
  const turn = Math.max(...new Set(lists.map((view) => view.turn)));
  const latest = lists.filter((view) => view.turn === turn);
  const best = Math.max(...new Set(latest.map((view) => rankView(view, reply, isCommit))));
  const fitting = latest.filter((view) => rankView(view, reply, isCommit) === best);
  const known = listShownPaths(all);
  const candidates = [...groupBy(fitting, ({ command }) => command?.key ?? "prompt").values()]
    .map((views) => addSavedDiff(views, all))
    .map((views) => ({ views, files: listFiles(views, known, paths) }))
    .sort((a, b) => a.files.length - b.files.length);
  const [smallest] = candidates;
  if (!smallest || smallest.files.length === 0) return undefined;
  const isEarlier = turn < reply.turn;
  // An earlier turn's change is the one meant only if the user has asked for no other since.
  if (isEarlier && reply.isAsked && best < NAMED) return undefined;
  const key = smallest.views[0]?.command?.key;
  const isInAll = candidates.every(({ files }) => smallest.files.every((path) => files.includes(path)));
  return {
    files: smallest.files,
    views: all.filter((view) => view.turn >= turn || (key !== undefined && view.command?.key === key)),
    isCertain: best > UNFIT && isInAll && turn >= reply.turn - 1,
    isWhole: listsAll(smallest.views) && candidates.every(({ files }) => files.length === smallest.files.length),
  };
}

function listsAll(views: DiffView[]): boolean {
  const isWhole = ({ command, isCut, hasList }: DiffView): boolean => !command?.isFiltered && (hasList || !isCut);
  return views.some((view) => (view.command || view.isPrompt || view === views.at(-1)) && isWhole(view));
}

/** A diff that is too long to show is saved, and then read from that file. */
function addSavedDiff(views: DiffView[], all: DiffView[]): DiffView[] {
  const [first] = views;
  if (!first || listsAll(views)) return views;
  const later = all.slice(all.indexOf(first)).filter(({ turn }) => turn === first.turn);
  return [...views, ...later.filter(({ command, isPrompt, files }) => !command && !isPrompt && files.length > 0)];
}

const [UNFIT, POSSIBLE, FITS, NAMED] = [0, 1, 2, 3];

/** How well an output fits what was asked for, or the commit that is claimed. */
function rankView({ command }: DiffView, { request }: ReviewReply, isCommit: boolean): number {
  if (!command) return NAMED;
  const named = request?.text.slice(0, 500).match(/\b(?=[a-f]{0,39}\d)[\da-f]{7,40}\b/)?.[0];
  const number = request?.clause.match(/(?:#|\/pull\/|\bpr |^review )(\d{1,6})\b/i)?.[1];
  const { key = "", kind } = command;
  const wanted = isCommit ? "commit" : (request?.change ?? "any");
  if (named && key.includes(named.slice(0, 7)) && (kind === "commit") === (wanted === "commit")) return NAMED;
  if (kind === "pull-request" && number && !isCommit)
    return key.endsWith(number) ? NAMED : key === "pr " ? FITS : UNFIT;
  if (wanted === "any") return kind === "commit" ? POSSIBLE : FITS;
  if (wanted === "commit" && named) return UNFIT;
  if (wanted === "branch" && kind === "pull-request") return NAMED;
  return kind === wanted || (wanted === "commit" && /^HEAD[~^]1?(?:\.\.)?$/.test(key)) ? FITS : UNFIT;
}

function listFiles(views: DiffView[], known: string[], paths: PathResolver): string[] {
  const entries = views
    .flatMap(({ files }) => files)
    .map((file) => ({ ...file, path: lengthenPath(file.path, known, paths) }));
  const empty = new Set(entries.filter((file) => file.hasNothingToRead).map(({ path }) => path));
  // A listing does not say which files are deleted, and a bare word in it may be no file at all.
  const isThere = ({ path, lines, onlyRemoves }: (typeof entries)[number]): boolean =>
    lines.length > 0 || paths.files(path).length > 0 || (!onlyRemoves && /\.[a-z]\w*$/i.test(path));
  const wanted = entries.filter((file) => !empty.has(file.path) && isThere(file) && !GENERATED.test(file.path));
  return resolveScope([...new Set(wanted.map(({ path }) => path))]);
}

export function listShownPaths(views: DiffView[]): string[] {
  return [...new Set(views.flatMap(({ files }) => files.map(({ path }) => path)))];
}

/** The whole of a path that `--stat` shortened, if only one can be meant. */
export function lengthenPath(path: string, known: string[], paths: PathResolver): string {
  if (!path.startsWith("...")) return path;
  const end = path.slice(3);
  const inLog = known.filter((other) => !other.startsWith("...") && other.endsWith(end));
  const [only, ...more] = inLog.length > 0 ? inLog : paths.files(end.replace(/^\//, ""));
  return only !== undefined && more.length === 0 ? only : path;
}
