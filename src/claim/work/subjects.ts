import { either } from "../pattern.ts";
import { type CheckKind, findCheckKinds, listNames } from "./names.ts";
import type { FoundClaim } from "./types.ts";

/** One thing that is said to pass, such as "all 12 unit tests". */
export type Subject = Omit<FoundClaim, "kind"> & { kind: CheckKind };

export const CHECK_NOUNS: Record<CheckKind, string> = {
  tests: either`
    (?:sub-?)?tests?(?: (?:suites?|cases?|runs?|files?|functions?|packages?|results?|status))?|suites?|specs|e2es?
    pytest|jest|vitest|mocha|rspec|playwright`,
  lint: either`
    lint(?:s|ers?|ing)?|fmt|format(?:ter|ting)?|vet|clippy|(?:golangci-|es|ox|style|markdown|py)lint|gofmt|biome|prettier
    ruff|flake8|rubocop|staticcheck|shellcheck`,
  build: either`
    builds?|compil(?:e|ation)|type[ -]?check(?:s|ing|er)?|tsc|typescript|types|mypy|pyright`,
};
const KIND_NOUNS = Object.entries(CHECK_NOUNS).map(([kind, nouns]) => ({
  kind: kind as CheckKind,
  nouns: new RegExp(`^${nouns}$`),
}));
const HEAD = `${Object.values(CHECK_NOUNS).join("|")}|checks?|detector|(?:CMD|TEST|FILE|CODE)\\d+`;
/** A word that cannot describe the noun after it, so that a subject starts after it. */
const STOP = either`
  a|the|all|both|every|and|or|so|that|which|with|without|in|on|for|to|of|from|by|as|at|after|before|since|because|now|then|also
  is|are|was|were|be|i|we|it|no|not|if|when|once|until|sure|ran|run|reran|verified|confirmed|but|makes?|made|added|fixed`;
const SUBJECT = new RegExp(
  `(?<![\\w-])((?:(?:all|both|every|\\d+(?= of))(?: of)? )?(?:(?:the|a) )?(?:(?!${STOP} |\\+ )[\\w/+.'-]+ ){0,5}?(?:(?:unit|new|existing) (?:and|&|\\+) (?:[\\w-]+ ){1,2})?)` +
    `(${HEAD})(?: (?:checks?|step|run|gate|output|results?|status|command))?` +
    `((?: \\([^()]*\\))?(?: (?:in|for|on|across|under|from|via|with|of|covering|including|against|i added)(?: (?!(?:and|that|which|is|are|to)\\b)[\\w/+.'-]+){0,6}){0,2}(?: \\([^()]*\\))?)$`,
);
const JOINER = /(?:,? (?:and|&|&&|\+|plus|as well as|\/) |, |\/)$/;
const CHANGED = /\b(?:added|fixed|updated|wrote|removed|skipped|changed) [^,;:]*$/;
const WHOLE = /\b(?:all|every|full|entire|whole|complete)\b/;
const NEUTRAL =
  /\b(?:all|every|full|entire|whole|complete|the|a|of|existing|project|repo|local|final|total|automated|go|both(?= unit)|\d+(?:\/\d+)?)\b/g;
const SUITE = /\b(?:unit|integration|e2e|end-to-end|smoke|acceptance|browser|frontend|backend)\b/g;
const NARROWING =
  /^ (?:in|for|under|covering|i added)\b(?! (?:\d|the (?:repo|project)|~))|\b(?:only|packages?|targeted|focused)\b/;

/** Reads the list of checks with which a text ends, as in "fmt, lint and all tests". `before` is the text ahead of it. */
export function readSubjects(text: string, names: string[], after: string): { subjects: Subject[]; before: string } {
  const subjects: Subject[] = [];
  let before = text;
  for (let rest = text; ; ) {
    const match = SUBJECT.exec(rest);
    if (!match) break;
    const [, modifiers = "", head = "", tail = ""] = match;
    // "Fixed the tests and lint passes" says nothing of the tests.
    if (rest !== text && CHANGED.test(rest.slice(0, match.index))) break;
    subjects.unshift(...describeSubject(modifiers, head, tail, after, names));
    before = rest.slice(0, match.index) + modifiers;
    rest = rest.slice(0, match.index);
    if (!JOINER.test(rest)) break;
    rest = rest.replace(JOINER, "");
  }
  return { subjects, before };
}

/** The checks in a list of what passed. A list with an exception gives none. */
export function readListedSubjects(list: string, names: string[]): Subject[] {
  if (/\b(?:except|not?|but|without|skip\w*)\b/.test(list)) return [];
  const read = (text: string) => readSubjects(text, names, "").subjects;
  const subjects = read(list.replaceAll(" + ", ", "));
  // The last item may be no check that is known. Of the others, only those of one word are then sure to be checks.
  return subjects.length > 0
    ? subjects
    : list
        .split(", ")
        .filter((item) => !item.includes(" "))
        .flatMap(read);
}

function describeSubject(modifiers: string, head: string, tail: string, after: string, all: string[]): Subject[] {
  const [name = ""] = listNames(head, all, "CMD|TEST|FILE");
  if (head.startsWith("CMD")) {
    // What a script of no known kind checks may follow it: "`npm run verify` (lint and tests)".
    const list = findCheckKinds(name).length === 0 ? /^ \(([^()]*)\)/.exec(tail)?.[1] : undefined;
    const listed = list ? readListedSubjects(list, all) : [];
    return listed.length > 0 ? listed : describeCommand(name);
  }
  if (name) return /test|spec/i.test(name) ? [{ kind: "tests", extent: "part", names: [name] }] : [];
  const kind = KIND_NOUNS.find(({ nouns }) => nouns.test(head))?.kind;
  if (!kind || (/^(?:format|types)$/.test(head) && /^(?!all $)\w/.test(modifiers))) return [];
  const [scope = ""] = after.split(/[,;.]| — |\b(?:and|including|with|after)\b/);
  const commands = listNames(tail + scope, all, "CMD").filter((line) => findCheckKinds(line).includes(kind));
  const named = listNames(modifiers + tail + scope, all, "CODE|FILE|TEST").filter((one) => !/^-|=/.test(one));
  const suites = kind === "tests" ? (`${modifiers}${head}`.match(SUITE) ?? []) : [];
  const isNarrowed =
    (kind === "tests" &&
      (/\w/.test(modifiers.replace(NEUTRAL, "")) || /^(?:(?:sub-?)?test(?: case| file)?|e2es?)$/.test(head))) ||
    NARROWING.test(tail) ||
    NARROWING.test(scope) ||
    named.length > 0;
  const extent = isNarrowed ? "part" : WHOLE.test(modifiers) ? "all" : "unstated";
  const number = /^(?:all |the |of )*(\d+)(?:\/\d+| of (?:the )?\d+)? (?!.*(?:new|added))/.exec(modifiers)?.[1];
  const isCounted = kind === "tests" && number && /^(?:tests?(?: cases?)?|specs)$/.test(head);
  return [{ kind, extent, ...(isCounted && { count: Number(number) }), names: [...commands, ...suites, ...named] }];
}

/** A script that is only called `check` is as a rule the linter, often with more. */
export function describeCommand(line: string): Subject[] {
  const kinds = findCheckKinds(line);
  if (kinds.length === 0 && /(?:^| )check(?::\w+)?$/.test(line))
    return [{ kind: "lint", extent: "unstated", names: [line], isImplied: true }];
  return kinds.map((kind) => ({ kind, extent: "unstated", names: [line] }));
}
