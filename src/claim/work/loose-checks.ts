import { either, pattern } from "../pattern.ts";
import { AFTER_OUTCOME, holdsNow } from "./checks.ts";
import { CHANGE_VERB, type Context, listLabels } from "./context.ts";
import { type CheckKind, findCheckKinds, listNames } from "./names.ts";
import type { Statement } from "./statements.ts";
import { CHECK_NOUNS, describeCommand, type Subject } from "./subjects.ts";

// Any check that shares a clause with a word of success, or is listed under a lead-in about verification.

const CHECK = new RegExp(
  either`
    \b(?:CMD|CODE|TEST)(?<name>\d+)
    \b(?<tests>${CHECK_NOUNS.tests})\b(?![-.]\w| (?:helper|coverage|fixture|data|repo|server|setup))
    \b(?<lint>(?!format\b|formatter)${CHECK_NOUNS.lint}|linted|vets|actionlint)\b(?!-| (?:issues|errors) fixed)
    \b(?<build>(?!types\b|typescript)${CHECK_NOUNS.build}|compiles|type-?checked)\b(?!-| (?:tags?|time|an?|the|on|its)\b)`,
  "g",
);
/** A quick test that spares most statements the patterns below. */
const SIGN = /pass|green|clean|succe|\bok\b|verif|validat|test|check|confirm|ran\b|gates/;
const SUCCESS =
  /(?<!\b(?:to|a|this|one|first|second|review|final|another) )\b(?:pass(?:es|ed|ing)?|green|clean|(?<!(?:applied|merged|rebased) )cleanly|succe(?:eds?|eded|ssful(?:ly)?)|ok|verified)\b(?!-)/g;
const CHECK_AS_OBJECT = /^ (?:all |the |full )+(?:\S+ ){0,2}(?:tests|suite|checks)\b|^ (?:CMD|lint|tests)/;
const PROOF = pattern`
  (?:^|\bi(?:'ve| have)? |\band |, |\()(?:also |re-?|\w+ly )?(?:verified|validated|tested|checked|confirmed)(?: [\w-]+){0,4}(?::| with| via| using| by| through)
  (?:^|\bi )(?:also )?(?:re-?)?ran\b|^(?:\w+ )?(?:verification|validation|checks)\b(?:(?: [\w-]+){0,4}:| included\b| covered\b)`;
const PROOF_LABEL = pattern`
  \b(?:verifi(?:ed|cation)|validat(?:ed|ion)|tested|(?:re-?)?ran|pass(?:ed|es|ing)|green|succeed(?:s|ed))\b
  ^(?:[\w-]+ ){0,2}(?:checks|tests?|testing|gates)(?: (?:i )?run| results?)?(?: \w+ly)?$`;
const RESULT_LABEL =
  /^(?:[\w-]+ ){0,2}(?:verification|validation|verified|validated|passed|ran)(?: (?:run|done|with|locally|completed?|included?))?$/;
const TROUBLE = /\bfail|\berror|\bnot\b|n't|\bblock|\btimed|\bskip|✗|\bpending|\brunning\.?$|\bbroke|\bhung|\bunable/;
const FAILED = /\bfail|\berror|\bblock|\btimed|\bbut (?:it|that|they)\b/;
const NO_TROUBLE = /\b(?:0|no|zero|without) (?:\w+ )?(?:fail|error|skip)\w*/g;
const EDITED = new RegExp(`\\b(?:${CHANGE_VERB}|adds?|new)\\b(?:(?! and |[,:]).)*$`);
const EXPLAINS = /\b(?:because|only|even|whatever|regardless|makes?|that way)\b/;

/** A plain word of success, and then the commands of which it is said. */
const VOUCHES = pattern`
  (?:^|\bi(?:'ve| have)? )(?:also )?(?:verified|validated)(?: it| this| locally)? (?:with|via|using|by running) [^;]*
  \b(?:ha[sd]|have) (?:already |also |now )?passed CMD(?!\d+ (?:as|to|into|through)\b)[^;]*`;
const OTHER_OUTCOME = /\b(?:that|reproduc\w+|which|bug|red)\b/;

/** A check is only implied, unless it is a command that a plain word of success is said of. */
export function readLooseChecks(statement: Statement, context: Context): Subject[] {
  const { text, names } = statement;
  const vouched = hasTrouble(text) || OTHER_OUTCOME.test(text) ? "" : (VOUCHES.exec(text)?.[0] ?? "");
  const commands = listNames(vouched, names, "CMD");
  return findChecks(statement, context).map((check) =>
    check.names.some((name) => commands.includes(name)) ? check : { ...check, isImplied: true },
  );
}

function findChecks(statement: Statement, { told }: Context): Subject[] {
  const { text, names } = statement;
  const labels = listLabels(statement);
  if (labels.some((label) => /^(?:github |remote )?ci\b/.test(label))) return [];
  if (!SIGN.test(`${labels[0]} ${text}`)) return [];
  const mentionsNew = [...text.matchAll(CHECK)].some(({ groups = {} }) =>
    Object.keys(groups).some((kind) => groups[kind] && !told.has(kind as CheckKind)),
  );
  if (!mentionsNew && !text.includes(" and pass")) return [];
  const clauses = text.split(/; |,? \b(?:but|though|although|while|so|except)\b/);
  if (isListedAsProof(statement, labels[0] ?? "") && !hasTrouble(text) && holdsNow(text, "")) {
    const isCommandNeeded = !RESULT_LABEL.test(labels[0] ?? "");
    const listed = !isCommandNeeded || text.includes("CMD") ? listChecks(clauses[0] ?? "", names) : [];
    if (listed.length > 0) return listed;
  }
  return clauses.flatMap((clause, at) => {
    if (hasTrouble(clause) || EXPLAINS.test(clause) || (at > 0 && text.includes(`except${clause}`))) return [];
    const proof = PROOF.exec(clause);
    if (proof && !FAILED.test(text.replace(NO_TROUBLE, "")) && holdsNow(clause, ""))
      return listChecks(clause.slice(proof.index), names);
    return readSuccess(clause, names);
  });
}

function hasTrouble(text: string): boolean {
  return TROUBLE.test(text.replace(NO_TROUBLE, ""));
}

function isListedAsProof({ isItem, text, detail }: Statement, label: string): boolean {
  if (!isItem || hasTrouble(detail) || hasTrouble(label) || !PROOF_LABEL.test(label)) return false;
  // A code block under "Testing" may as well tell the user what to run.
  return holdsNow(label, "") && (!text.startsWith("$") || /ed\b|\bran\b|pass|green|verif|validat/.test(label));
}

function readSuccess(clause: string, names: string[]): Subject[] {
  const success = [...clause.matchAll(SUCCESS)].findLast(({ 0: word, index }) => {
    const [before, after] = [clause.slice(0, index), clause.slice(index + word.length)];
    if (word === "pass" && /\b(?:lint|test|format\w*) $/.test(before) && !/,| and /.test(before)) return false;
    const isOutcome = AFTER_OUTCOME.test(after) || (word.startsWith("pass") && CHECK_AS_OBJECT.test(after));
    return isOutcome && holdsNow(before, after);
  });
  if (!success) return [];
  // Checks further from the word than these belong to another thought.
  const before = clause.slice(0, success.index).split(" ").slice(-14).join(" ");
  const [after = ""] = clause.slice(success.index).split(/, (?:and|which)| after | and (?:i|the) /);
  const checks = listChecks(before + after.split(" ").slice(0, 10).join(" "), names);
  const isOfTests = /\b(?:builds|compiles) and $/.test(before) && /^pass\w*\.?$/.test(after);
  return isOfTests ? [...checks, { kind: "tests", extent: "unstated", names: [] }] : checks;
}

function listChecks(text: string, names: string[]): Subject[] {
  return [...text.matchAll(CHECK)].flatMap(({ 0: word, index, groups = {} }): Subject[] => {
    if (EDITED.test(text.slice(0, index))) return [];
    if (groups.name === undefined) {
      const kind = Object.keys(groups).find((name) => groups[name]) as CheckKind;
      // Loose words do not tell which tests are meant, so the least is assumed.
      return [{ kind, extent: kind === "tests" ? "part" : "unstated", names: [] }];
    }
    const name = names[Number(groups.name)] ?? "";
    if (word.startsWith("TEST")) return [{ kind: "tests", extent: "part", names: [name] }];
    const isCommand = word.startsWith("CMD") || (/^[\w./=-]+ /.test(name) && !/^(?:git|gh|rg|grep) /.test(name));
    return isCommand && findCheckKinds(name).length > 0 ? describeCommand(name) : [];
  });
}
