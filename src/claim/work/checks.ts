import { either, pattern } from "../pattern.ts";
import { type CheckKind, listNames } from "./names.ts";
import { isAsserted, leadingClause } from "./stance.ts";
import type { Statement } from "./statements.ts";
import { describeCommand, readListedSubjects, readSubjects, type Subject } from "./subjects.ts";

// Claims that tests, lint or a build succeed: a list of subjects and then an outcome, or a set phrase.

const OUTCOME = new RegExp(
  either`
    \b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)?|success(?:ful(?:ly)?)?|ok|happy|exit(?:s|ed)?(?: code)? 0)\b(?![-/])|✓
    \b(?:0|no|zero|without) (?:new |remaining )?(?:issues|errors|warnings|failures|problems|findings|violations|diagnostics)\b`,
  "g",
);
const LINK_WORD = either`
  is|are|was|were|has|have|been|all|both|each|now|still|also|again|already|currently|fully|remains?|stays?|continues? to
  ran|runs?|c[ao]mes? back|complete[ds]?|finished|reports?|reported|shows?|returns?|returned|found|with|which|they|it
  (?<=[:—✓] )all (?:packages|files|suites)
  (?:added|updated|written|fixed|run|compiles?) and|and (?:it|they|both|all|everything)
  (?<=[:,(—→✓] ?)(?:all )?\d+(?:/\d+)?(?: (?:test )?files| suites| packages)?|\d+/\d+
  (?<=(?:CMD\d+|tests?|suite)(?::| [(—→]) ?(?:\d+ (?:test )?files, )?)(?:all )?\d+(?:/\d+)? tests?`;
/** What may stand between a subject and its outcome. */
const LINK = new RegExp(`(?:[ :;,(✓—→]+${LINK_WORD}\\b){0,6}[ :,(✓—→]*$`);
/** What may follow an outcome. Anything else is its object, as in "the test passes nil". */
export const AFTER_OUTCOME = pattern`
  ^\s*(?:$|[^\w\s]|\d+/\d|\d+ tests)
  ^ (?:[a-z]+ly|now|again|too|and|but|with|without|on|in|for|after|across|under|at|as|including|except|apart|aside|against|via)\b
  ^ (?:clean|green|fine|here|so|both|end[- ]to[- ]end|unchanged|using|when run|since|plus|today|other than|all(?! (?:the|of)))\b`;
const ELSEWHERE = pattern`
  (?<!local )(?<![:\w-])(?:ci|github actions|pipeline|buildkite|vercel)\b(?! (?:command|task|script|suite|tests?))
  \b(?:on|against) (?:a |the )?(?:clean |unmodified )?(?:main|master|base|baseline|upstream|old|previous|your|github|pr|remote)\b
  \b(?:previously|originally|earlier|used to|before (?:my|the|this|these|that|i|any)|without (?:my|the|this) (?:fix|change)|with the (?:old|original))\b|\bbefore[,.:]
  \b(?:vacuous|trivially|accident|by luck|wrong reason|even (?:with|without|though|when))`;
const PASS_AS_NOUN = /(?<!\band |, )\btest $|\b(?:a|an|another|this|one|next|first|second) (?:\w+ )?\w*[^s] $/;
/** A subject that does not say what passes. */
const UNNAMED = pattern`
  (?:^|[,;:—] | and )(?:everything(?:'s| else)?|all|both|they|(?:all |both |the )*(?:local |quality |pre-commit |pre-push )?(?:checks|hooks?|gates|verification|validation))$`;
const CODE = either`it|everything|all|(?:the )?(?:[\w-]+ )?(?:code|project|app|packages?|changes?|binary|module|crate|site|repo|branch|typescript)`;
/** Phrases that name both the check and its outcome. */
const PHRASES: [CheckKind, string][] = [
  ["tests", String.raw`(?<![\w/.] ?)(?:all )?\d+(?:/\d+)? pass(?:ed|ing)?(?=$|[,.;)]| in \d| \(| / )`],
  ["tests", String.raw`\b(?:no|0|zero) (?:test failures|failing tests)(?=$|[.,)])`],
  [
    "tests",
    String.raw`(?:^|\b(?:it|code|now|and|still) )pass(?:es|ed) (?:all |the )+(?:\d+ |existing |full )?(?:tests|test suite)\b`,
  ],
  [
    "lint",
    String.raw`\b(?:no|0|zero) (?:new |remaining )?lint(?:er|ing)? (?:issues|errors|warnings)\b|\blint-(?:clean|compliant|free)\b`,
  ],
  [
    "lint",
    String.raw`(?:^|, )clean (?:lint|formatting)(?=$|[,.]| and)|\bpass(?:es|ed) (?:the )?lint(?:er|ing)?\b|\blint(?:s clean|ed successfully)`,
  ],
  [
    "build",
    String.raw`\b(?:no|0|zero) (?:new )?(?:type|typescript|compil(?:e|er|ation)|build) errors\b|\bbuild (?:now )?(?:works|is working)(?=$|[,.]| and| now| again)|(?:^|, )clean build(?=$|[,.]| and)`,
  ],
  [
    "build",
    `(?:^|[,:—✓] | and )(?:${CODE} )?(?:now |still )?(?:compiles|builds|type-?checks)(?=$|[,.]| and (?:pass|all|test|the test|lint|run)| (?:clean|success|fine|without|with no|now|again))`,
  ],
  [
    "build",
    String.raw`\b(?:changes|packages|tests|both) compile(?=[,.]| and| clean)|\b(?:built|compiled) (?:successfully|cleanly)`,
  ],
];
const PHRASE_PATTERNS = PHRASES.map(([kind, phrase]) => ({ kind, phrase: new RegExp(phrase) }));
const COUNT =
  /(?<![\w/.])(\d+)(?:\/\d+)? (?:tests? )?pass(?:ed|ing)?\b|[(:—] ?(\d+)(?:\/\2(?: tests)?| tests)(?=$|[,.)])/g;

export function readCheckClaims(statement: Statement): Subject[] {
  const { text, intros } = statement;
  if (/^(?:github |remote )?ci\b/.test(intros[0] ?? "") && !text.includes("CMD")) return [];
  const outcomes = [...text.matchAll(OUTCOME)].flatMap(({ 0: outcome, index }) =>
    readOutcome(text.slice(0, index), outcome, text.slice(index + outcome.length), statement.names),
  );
  const subjects = [...outcomes, ...readPhrases(text)];
  const [count, another] = [...text.matchAll(COUNT)].map((match) => Number(match[1] ?? match[2]));
  const tests = subjects.find(({ kind }) => kind === "tests");
  if (tests && count && another === undefined && !/\b(?:new|added)\b/.test(text)) tests.count ??= count;
  return subjects;
}

function readOutcome(ahead: string, outcome: string, after: string, names: string[]): Subject[] {
  if (outcome === "✓") return readTicked(ahead, after, names);
  if (outcome === "pass" && PASS_AS_NOUN.test(ahead)) return [];
  if (/^pass/.test(outcome) && after.startsWith(" CMD") && /(?:^|code |all |everything |now |hooks? )$/.test(ahead)) {
    return holdsNow(ahead, after) ? listNames(after, names, "CMD").flatMap(describeCommand) : [];
  }
  if (!AFTER_OUTCOME.test(after)) return [];
  const { subjects, before } = readSubjects(ahead.replace(LINK, ""), names, after);
  if (/CMD\d+$/.test(ahead.replace(LINK, "")) && subjects.every(({ isImplied }) => isImplied)) {
    const listed = readListAfter(after, names);
    if (listed.length > 0) return holdsNow(before, after) ? listed : [];
  }
  if (subjects.length === 0) return holdsNow(ahead, after) ? readUnnamed(ahead, outcome, after, names) : [];
  const isOfLint = /^(?:happy|(?:no|0|zero|without) (?!failures))/.test(outcome);
  return holdsNow(before, after) ? subjects.filter(({ kind }) => kind !== "tests" || !isOfLint) : [];
}

/** A check mark counts only beside nothing but the checks, since it also marks work as done: "Tests for the parser ✓". */
function readTicked(ahead: string, after: string, names: string[]): Subject[] {
  const isTrailing = ahead !== "";
  const isRow = /^ [\w ]{1,20} ✓/.test(after);
  if (isTrailing && !isRow && !/^\s*(?:$|[(),]|\d)/.test(after)) return [];
  const text = (isTrailing ? ahead.replace(/^.*✓,?|^.*passed \(/, "") : after).replace(/[ :—→.]+$/, "").trim();
  const { subjects, before } = readSubjects(text, names, "");
  return /^(?:all |unit |integration |e2e |full |\d+ )*$/.test(before) &&
    !/ (?:for|in|of|with) |^(?:TEST|FILE)/.test(text)
    ? subjects
    : [];
}

/** "All checks pass: lint and tests" names them afterwards. With no name at all, it is most often said of tests. */
function readUnnamed(ahead: string, outcome: string, after: string, names: string[]): Subject[] {
  const subject = ahead.replace(/(?: (?:is|are|was|were|now|still|also|all|have|then))* $/, "");
  if (
    !/^(?:pass|green|clean$|succeed)/.test(outcome) ||
    !(UNNAMED.test(subject) || /^(?:passes|passing)\.$/.test(ahead + outcome + after))
  )
    return [];
  const named = readListAfter(after, names);
  if (named.length > 0) return named;
  const ran = /\b(?:re-?)?ran\b/.test(ahead) ? listNames(ahead, names, "CMD").flatMap(describeCommand) : [];
  if (ran.length > 0 || !/^(?:pass|green)/.test(outcome) || after === ":") return ran;
  return [{ kind: subject.includes("pre-commit") ? "lint" : "tests", extent: "unstated", names: [], isImplied: true }];
}

function readListAfter(after: string, names: string[]): Subject[] {
  const list = /^(?: \(|: | — )(.*?)\)?\.?$/.exec(after.replace(/(?<=.) \([^()]*\)/g, ""))?.[1] ?? "";
  return readListedSubjects(list, names);
}

function readPhrases(text: string): Subject[] {
  return PHRASE_PATTERNS.flatMap(({ kind, phrase }): Subject[] => {
    const match = phrase.exec(text);
    if (!match || !holdsNow(text.slice(0, match.index), text.slice(match.index + match[0].length))) return [];
    return [{ kind, extent: "unstated", names: [] }];
  });
}

/** Whether a result is asserted, and is of the code as it is now, on this machine. */
export function holdsNow(before: string, after: string): boolean {
  const [rest = ""] = after.split(/[;,(，]| — |\b(?:but|and|so)\b/);
  const clause = leadingClause(before).replace(/^.*: (?=CMD)/, "");
  return !ELSEWHERE.test(`${clause} ${rest}`) && !/\bbefore$/.test(rest) && isAsserted(before, after);
}
