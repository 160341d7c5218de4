import type { Ruling } from "../../claim/judge.ts";
import { claimInWords } from "../../claim/words.ts";
import type { PathResolver } from "../../kinds/review/paths.ts";
import { parseLocation } from "../../kinds/review/report/location.ts";
import type { ParsedMessage } from "../../kinds/review/report/read.ts";
import { resolveScope } from "../../task/scope.ts";
import type { SessionFacts } from "../session.ts";
import { isInPassing, parseRequest, parseSubject, type Subject } from "./subject.ts";

export interface ScopeUsed {
  /** `flag` is `--scope`; `claim` and `request` are the words of the agent and of the user. */
  from: "flag" | "claim" | "request" | "workspace";
  patterns: string[];
  /** Set when the scope is the changed lines of a diff, a commit or a pull request. `patterns` then lists its files. */
  isChange?: true;
}

export interface Scope extends ScopeUsed {
  files: string[];
  /** False when a claim of "everything" may have meant fewer files than these. */
  certain: boolean;
  /** How many files the claim says there are. */
  count?: number;
}

/** With no `--scope`: what the claim names, else what the request names, else the workspace. */
export function inferScope(
  all: string[],
  paths: PathResolver,
  reading: ParsedMessage,
  { request = "", lastRequest }: SessionFacts,
  ruling: Ruling | undefined,
): Scope {
  const said = ruling ?? claimInWords(reading.words);
  const quote = said.claim === "full" ? (said.quote ?? "") : "";
  const claim = parseSubject(quote, paths);
  const asked = parseRequest(request, paths);
  const from = claim.named.length > 0 || claim.whole ? "claim" : asked.named.length > 0 ? "request" : "workspace";
  const subject = from === "claim" ? claim : asked;
  const excluded = [...claim.excluded, ...asked.excluded];
  const kind = claim.kind ?? subject.kind;
  const files = selectFiles(all, paths, { ...subject, excluded, kind });
  // A file that the report lists is claimed wherever it lies.
  const coverage = reading.report?.coverage;
  const listed = (coverage?.reviewed ?? []).flatMap(({ text }) => {
    const exact = paths.files(text);
    return exact.length > 0 ? exact : paths.files(parseLocation(text).name);
  });
  const isLimited =
    claim.limited || subject.limited || (from !== "claim" && !coverage && isInPassing(quote, lastRequest));
  if (isLimited && coverage?.complete && listed.length > 0) {
    const own = new Set(listed);
    return { from: "claim", patterns: [...own], files: all.filter((path) => own.has(path)), certain: true };
  }
  const chosen = new Set([...files, ...listed]);
  const isByList = coverage?.reviewed !== undefined && !coverage.complete && quote === "";
  return {
    from: subject.named.length === 0 ? "workspace" : from,
    patterns: [...subject.named, ...excluded.map((name) => `!${name}`)],
    files: all.filter((path) => chosen.has(path)),
    certain: isByList || !isLimited,
    count: isByList ? undefined : claim.count,
  };
}

function selectFiles(all: string[], paths: PathResolver, { named, excluded, kind }: Subject): string[] {
  const left = new Set(excluded.flatMap((name) => paths.expand(name)));
  const expanded = named.length > 0 ? [...new Set(named.flatMap((name) => paths.expand(name)))] : all;
  const files = resolveScope(expanded).filter((path) => !left.has(path));
  const ofKind = kind ? files.filter((path) => kind.test(path)) : [];
  return ofKind.length > 0 ? ofKind : files;
}
