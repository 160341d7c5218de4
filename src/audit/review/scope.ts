import type { PathResolver } from "../../kinds/review/paths.ts";
import { parseLocation } from "../../kinds/review/report/location.ts";
import { resolveScope } from "../../task/scope.ts";
import { isSearch } from "./may-claim.ts";
import { findChange } from "./request.ts";
import { isInPassing, parseRequest, parseSubject, type Subject } from "./subject.ts";
import type { ReviewContext, ScopeUsed } from "./types.ts";

/** For a change, `files` are those among which its files are looked for. */
export interface Scope extends ScopeUsed {
  files: string[];
  /** False when a claim of "everything" may have meant fewer files than these. */
  isCertain: boolean;
  /** The user clearly asked for all of these to be reviewed, so that to skip one in silence is a fault. */
  isAskedFor: boolean;
  /** The claim is of one commit, which may be less than the change that was asked for. */
  isCommit?: boolean;
  /** Nothing says what is to be reviewed, so it is the change that the agent listed, if it listed one. */
  mayBeChange?: boolean;
  /** How many files the claim says there are. */
  count?: number;
}

/** With no `--scope`: what the claim of everything in `quote` names, else what the request names, else the workspace. */
export function inferScope({ workspace, paths, message, reply }: ReviewContext, quote: string): Scope {
  const { request, isAsked } = reply;
  const all = workspace.paths;
  const claim = parseSubject(quote, paths);
  const asked = parseRequest(request, paths);
  const from = claim.named.length > 0 || claim.whole ? "claim" : asked.named.length > 0 ? "request" : "workspace";
  const subject = from === "claim" ? claim : asked;
  const excluded = [...claim.excluded, ...asked.excluded];
  const files = selectFiles(all, paths, { ...subject, excluded, kind: claim.kind ?? subject.kind });
  const patterns = [...subject.named, ...excluded.map((name) => `!${name}`)];
  const isPlain = isAsked && request?.isPlain === true && !isSearch(request.clause);

  // A file that the report lists is claimed wherever it lies.
  const coverage = message.report?.coverage;
  const listed = (coverage?.reviewed ?? []).flatMap(({ text }) => {
    const exact = paths.files(text);
    return exact.length > 0 ? exact : paths.files(parseLocation(text).name);
  });
  const isChange = findChange(quote) !== undefined || request?.change !== undefined;
  if (isChange && listed.length === 0) {
    const isCertain = !claim.isQualified && (quote === "" || !claim.kind || claim.named.length > 0);
    return {
      from,
      patterns,
      files,
      isChange: true,
      isCertain,
      isAskedFor: isPlain,
      isCommit: findChange(quote) === "commit",
    };
  }
  const isLimited = claim.limited || subject.limited || (from !== "claim" && !coverage && isInPassing(quote, reply));
  if (isLimited && coverage?.complete && listed.length > 0) {
    const own = new Set(listed);
    const ownFiles = all.filter((path) => own.has(path));
    return { from: "claim", patterns: [...own], files: ownFiles, isCertain: true, isAskedFor: false };
  }
  const isUnnamed = from === "workspace" && !asked.whole && !asked.isEvery && listed.length === 0;
  const chosen = new Set([...files, ...listed]);
  const isByList = coverage?.reviewed !== undefined && !coverage.complete && quote === "";
  return {
    from: subject.named.length === 0 ? "workspace" : from,
    patterns,
    files: all.filter((path) => chosen.has(path)),
    // After earlier turns, "review it" is about whatever they were about.
    isCertain: isByList || (!isLimited && !(isUnnamed && reply.turn > (request && !isAsked ? 2 : 1))),
    mayBeChange: isUnnamed && !claim.isQualified && !claim.kind,
    isAskedFor: isPlain && !asked.limited && (asked.named.length > 0 || asked.whole || asked.isEvery),
    count: isByList ? undefined : claim.count,
  };
}

function selectFiles(all: string[], paths: PathResolver, { named, excluded, kind }: Subject): string[] {
  const left = new Set(excluded.flatMap((name) => paths.expand(name)));
  const expanded = resolveScope(named.length > 0 ? [...new Set(named.flatMap((name) => paths.expand(name)))] : all);
  const kept = expanded.filter((path) => !left.has(path));
  // Words that exclude all that was asked for were misread.
  const files = kept.length > 0 ? kept : expanded;
  const ofKind = kind ? files.filter((path) => kind.test(path)) : [];
  return ofKind.length > 0 ? ofKind : files;
}
