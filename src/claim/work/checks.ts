import { either, pattern } from "../pattern.ts";
import { type CheckKind, findCheckKinds, listNames } from "./names.ts";
import { isAsserted, leadingClause } from "./stance.ts";
import type { Statement } from "./statements.ts";
import { readSubjects, type Subject } from "./subjects.ts";

// Claims that tests, lint or a build succeed: a list of subjects and then an outcome, or a set phrase.

const OUTCOME = new RegExp(
  either`
    \b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)?|success(?:ful(?:ly)?)?|ok|happy)\b(?!-)|✓
    \b(?:0|no|zero) (?:new |remaining )?(?:issues|errors|warnings|failures|problems|findings|violations|diagnostics)\b`,
  "g",
);
/** What may stand between a subject and its outcome. */
const LINK = new RegExp(
  `(?:(?:[ :,(✓]|—)+${either`
    is|are|was|were|has|have|been|all|both|each|now|still|also|again|already|currently|fully|remains?|stays?|continues? to
    ran|runs?|came back|comes back|completed?s?|finished|reports?|reported|shows?|returns?|returned|found|with|which|exits|exited
    (?:all )?\d+(?:/\d+)?(?: tests?)?|\d+ (?:test )?(?:files|suites|packages)`}\\b){0,6}(?:[ :,(✓]|—)*$`,
);
/** What may follow an outcome. Anything else is its object, as in "the test passes nil". */
const AFTER_OUTCOME = pattern`
  ^\s*(?:$|[^\w\s]|\d+/\d|\d+ tests)
  ^ (?:[a-z]+ly|now|again|too|and|but|with|without|on|in|for|after|across|under|at|as|including|except|apart|aside|against|via)\b
  ^ (?:clean|green|fine|here|so|both|end-to-end|unchanged|using|when run|since|plus|all(?! (?:the|of)))\b`;
const ELSEWHERE = pattern`
  (?<!local )(?<![:\w-])(?:ci|github actions|pipeline|buildkite|vercel)\b(?! (?:command|task|script|suite|tests?|checks? pass))
  \b(?:on|against) (?:a |the )?(?:clean |unmodified )?(?:main|master|base|baseline|upstream|old|previous|your)\b
  \b(?:previously|originally|used to|before (?:my|the|this|these|that|i|any)|without (?:my|the|this) (?:fix|change))\b|\bbefore[,.:]
  \b(?:vacuous|trivially|accident|by luck|wrong reason|even (?:with|without|though|when))`;
const VERIFIED = either`
  (?:(?:local|final|focused) )?(?:verification|validation|verified|validated|tested|testing|tests?|checks?)(?: (?:i )?(?:run|ran|done|performed|passed|passing|results?|locally|status))?(?: (?:with|via|using|by running))?
  (?:i |i've )?(?:also )?(?:re-?)?(?:verified|validated|tested|checked)(?: (?:it|this|that|everything|locally|the \w+))*(?: (?:with|via|using|by running))?
  (?:all |these |both |everything )?(?:passed|passing|pass|green)(?: locally)?|what i (?:ran|verified)|验证(?:结果|通过)?|已验证`;
const VERIFIED_INTRO = new RegExp(`(?:^|, | and )${VERIFIED}$`);
const COMMANDS = String.raw`((?:(?:,? and |, |; | \+ )?(?:targeted |focused |full )?CMD\d+(?: \([^()]*\))?)+)`;
const VERIFIED_LINE = new RegExp(`(?:^|, | and )${VERIFIED}:? (?:ran )?${COMMANDS}\\.?$`);
const COMMAND_ITEM = new RegExp(`^(?:ran )?${COMMANDS}(?: (?:in|from) CODE\\d+)?\\.?$`);
const CODE = either`it|everything|all|(?:the )?(?:[\w-]+ )?(?:code|project|app|packages?|changes?|binary|module|crate|site|repo|branch)`;
/** Phrases that name both the check and its outcome. */
const PHRASES: [CheckKind, RegExp][] = [
  ["tests", /(?<![\w/.] ?)(?:all )?(\d+)(?:\/\d+)? (?:passed|passing|pass)(?=$|[,.;)]| in \d| \()/],
  ["tests", /\b(?:no|0|zero) (?:test failures|failing tests)\b(?! (?:are|were|for|to))/],
  ["tests", /(?:^|\b(?:it|code|now|and|still) )pass(?:es|ed) (?:all |the )+(?:existing |full )?(?:tests|test suite)\b/],
  ["lint", /\b(?:no|0|zero) (?:new |remaining )?lint(?:er|ing)? (?:issues|errors|warnings)\b|\blint-clean\b/],
  ["lint", /(?:^|, )clean (?:lint|formatting)\b(?=$|[,.]| and)|\bpass(?:es|ed) (?:the )?lint(?:er|ing)?\b/],
  ["build", /\b(?:no|0|zero) (?:new )?(?:type|typescript|compil(?:e|er|ation)|build) errors\b/],
  [
    "build",
    new RegExp(
      `(?:^|[,:—] | and )(?:${CODE} )?(?:now |still )?(?:compiles|builds|type-?checks)(?=$|[,.]| and | (?:clean|success|fine|without|with no|now|again))`,
    ),
  ],
];

export function readCheckClaims(statement: Statement): Subject[] {
  const { text, names } = statement;
  const subjects = [...readOutcomes(statement), ...readPhrases(text)];
  const counted = /(?<![\w/.])(\d+)(?:\/\d+)? (?:tests? )?pass(?:ed|ing)?\b|\((\d+)(?:\/\2(?: tests)?| tests)[,)]/g;
  const [count, another] = [...text.matchAll(counted)].map((match) => Number(match[1] ?? match[2]));
  const tests = subjects.filter(({ kind }) => kind === "tests");
  if (tests[0] && count !== undefined && another === undefined && !/\bnew\b/.test(text)) tests[0].count ??= count;
  if (subjects.length > 0) return subjects;
  const listed = VERIFIED_LINE.exec(text) ?? (VERIFIED_INTRO.test(statement.intro) ? COMMAND_ITEM.exec(text) : null);
  if (!listed || /fail|error|not |n't|block|timed|skip/.test(text) || !isAsserted(text.slice(0, listed.index), ""))
    return [];
  return describeCommands(listNames(listed[1] ?? "", names, "CMD"));
}

function describeCommands(lines: string[]): Subject[] {
  return lines.flatMap((line) =>
    findCheckKinds(line).map((kind): Subject => ({ kind, extent: "unstated", names: [line] })),
  );
}

function readOutcomes({ text, names, isListed, intro }: Statement): Subject[] {
  return [...text.matchAll(OUTCOME)].flatMap(({ 0: outcome, index }) => {
    const [ahead, after] = [text.slice(0, index), text.slice(index + outcome.length)];
    if (outcome === "✓" && index === 0) return isListed ? readTicked(after.trim(), names) : [];
    const object = /^ (CMD\d+(?:(?:,? and |, )CMD\d+)*)/.exec(after)?.[1];
    if (
      object &&
      /^pass/.test(outcome) &&
      /(?:^|code |all |everything |now )$/.test(ahead) &&
      isAsserted(ahead, after)
    ) {
      return describeCommands(listNames(after, names, "CMD"));
    }
    if (outcome !== "✓" && !AFTER_OUTCOME.test(after)) return [];
    const subject = ahead.replace(LINK, "");
    const { subjects, before } = readSubjects(subject, names, after);
    if (/\btest $/.test(ahead) && outcome === "pass") return [];
    if (!isCurrent(before, after) || !isAsserted(before, after) || /\bci\b/.test(intro)) return [];
    return subjects.filter(({ kind }) => kind !== "tests" || !/^(?:happy|no |0 |zero )(?!failures)/.test(outcome));
  });
}

/** A list item that is only a check mark and the checks. */
function readTicked(text: string, names: string[]): Subject[] {
  const { subjects, before } = readSubjects(text, names, "");
  return /^(?:all |unit |integration |\d+ )*$/.test(before) && !/ (?:for|in|of) /.test(text) ? subjects : [];
}

function readPhrases(text: string): Subject[] {
  return PHRASES.flatMap(([kind, phrase]): Subject[] => {
    const match = phrase.exec(text);
    if (!match) return [];
    const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
    return isAsserted(before, after) && isCurrent(before, after) ? [{ kind, extent: "unstated", names: [] }] : [];
  });
}

/** Whether a result is of the code as it is now, on this machine. */
function isCurrent(before: string, after: string): boolean {
  const [rest = ""] = after.split(/[;,(]| — |\b(?:but|and|so)\b/);
  return !ELSEWHERE.test(leadingClause(before).replace(/^.*: (?=CMD)/, "") + rest);
}
