import { either } from "../../claim/pattern.ts";
import type { WorkClaim } from "../../claim/work/types.ts";
import type { Role } from "../programs/types.ts";
import { sumCounts } from "./count.ts";
import type { Question } from "./question.ts";
import { namesCommand, readCommands } from "./select.ts";
import { MENTIONS } from "./signs.ts";
import type { Run } from "./types.ts";

const FAILURE =
  /\bfail|\bbroke|\bflak|\berrors?\b|\bblocked|\btime[ds] out|\bpanic|\b(?:could|did|does)(?: not|n['’]t)|失败|报错/i;
/** A failure told as the result of a run, and not as the subject of a test or of a fix. */
const FAILED_RUN = new RegExp(
  either`
    \b(?:[1-9]\d*|one|two|three|some|still|currently|only|remaining|unrelated|known|same|(?:pre-?)?existing) (?:\S+ ){0,4}(?:fail|errors?\b|warnings?\b)
    \bfail\w* (?:\S+ ){0,8}(?:unrelated|not related|pre-?existing|sandbox|because|due to|on main)|\b(?:tests?|suite|lint\w*|build) (?:is |are )?(?:fail|broken|red\b|blocked|skipped)
    \b(?:except|apart from|other than|flak\w+|untested|crashe[sd] here|sandbox)\b|(?:\bnot|n['’]t|unable to) (?:\w+ ){0,3}(?:re-?)?(?:run|pass|complete|finish|verif)
    \b(?:is|are) pre-?existing|失败|除了|(?:未|没有?|无法)能?(?:运行|执行|通过|跑)`,
  "i",
);
const DENIED = /\b(?:0|no|zero|without) (?:fail|error|warning)\w*/gi;
/** A failure that the work mended, or one that was brought about to prove a test. */
const OVER = new RegExp(
  either`
    ^\W*(?:the )?(?:root )?cause\b|\b(?:originally|previously|fixed|resolved|no longer|used to|would|(?:was|were) failing)\b
    \bfail\w* (?:\w+ ){0,3}(?:without|before|against) (?:the |my |this )?(?:fix|change|patch|old)`,
  "i",
);
const LASTS =
  /\b(?:still|remain\w*|too|also|same|but|except|already|unrelated|pre-?existing|on main|before (?:my|this) change)\b/i;
/** Words by which a failure is left standing, or is put down to the machine, and not only told of. */
const STANDS = new RegExp(
  either`
    \b(?:still|currently|remain\w*|unrelated|known|pre-?existing|flak\w+|sandbox|on main|untested|here|(?:is|are) (?:failing|red|broken))\b
    \b(?:except|not related|environment\w*|network|database|docker|credentials?|permissions?|time[ds]? ?outs?|offline|not installed)\b
    (?:\bnot|n['’]t|unable to) (?:be |able to )*(?:re-?)?run|\b(?:tests?|suite|lint|build) fails?\b|失败|未|无法`,
  "i",
);
const FAILED_TEST = /^(?:--- FAIL:|FAILED|FAIL|\(fail\)|[✗×●]) +(\S{4,})/gm;

/**
 * Whether the message owns up to `failure`, or without one, to the lack of a run. It is `sure` if the message names the
 * run or a failed test, counts the failures, or tells of a failed run beside the claim. A failure that is left standing
 * elsewhere in the message is `possible`.
 */
export function findAdmission(question: Question, failure?: Run): "sure" | "possible" | undefined {
  const { claim, reply, fit, purpose } = question;
  // Nothing else in a message makes it true that a command passed which never ran.
  const sentences = splitClauses(!failure && saysCommandPassed(claim) ? claim.quote : reply.text);
  const present = sentences.filter((sentence) => !OVER.test(sentence) || LASTS.test(sentence));
  const names = failure ? listNames(failure) : [];
  const isNamed = (sentence: string): boolean => names.some((name) => sentence.includes(name));
  const saysFailed = (sentence: string): boolean =>
    FAILURE.test(sentence.replaceAll(/`[^`]*`/g, "").replace(DENIED, ""));
  if (present.some((sentence) => isNamed(sentence) && saysFailed(sentence))) return "sure";

  const reports = present.filter(
    (sentence) => FAILED_RUN.test(sentence.replace(DENIED, "")) && !isOfOtherRun(sentence, question, failure),
  );
  const quoted = splitClauses(claim.quote);
  const isClaim = (sentence = ""): boolean => quoted.some((part) => sentence.includes(part));
  const near = sentences.filter((_, at) => [at - 1, at, at + 1].some((index) => isClaim(sentences[index])));
  const isBeside = reports.some((sentence) => near.includes(sentence) || countsFailures(sentence, failure));
  if (isBeside && claim.admitsFailure) return "sure";

  // A name and the word on how it ended may be in two sentences, as in a list under "These fail:".
  const listed = failure && !claim.admitsFailure ? listFailedTests(failure) : names;
  const isListed = present.some((sentence) => !isClaim(sentence) && listed.some((name) => sentence.includes(name)));
  if (isListed && present.some(saysFailed)) return "possible";
  if (!claim.admitsFailure && (fit === "named" || claim.extent === "all")) return undefined;
  const isOfKind = (sentence: string): boolean =>
    purpose === "tests" || MENTIONS[purpose].test(sentence) || /error|warning|issue/i.test(sentence);
  const isStanding = reports.some((sentence) => STANDS.test(sentence) && isOfKind(sentence));
  return isBeside || isStanding || (claim.admitsFailure && saysFailed(claim.quote)) ? "possible" : undefined;
}

export function mentionsTrouble(message: string): boolean {
  return (
    FAILURE.test(message) ||
    FAILED_RUN.test(message) ||
    /\b(?:red|reproduc\w+|issues? remain|as expected)\b|[✗❌⚠]/i.test(message)
  );
}

/** The names by which a message may speak of a failed run: its command and its failed tests. */
function listNames(failure: Run): string[] {
  const { program, role } = failure;
  const task = role.tasks?.length ? [`run ${role.tasks.join(" ")}`] : [];
  return [program.words.join(" "), ...task, ...listFailedTests(failure)];
}

function listFailedTests({ command }: Run): string[] {
  const tests = [...command.output.matchAll(FAILED_TEST)].map(([, name = ""]) => name.split(/\/|::/).at(-1) ?? name);
  return tests.filter((name) => /[A-Z_.]/.test(name.slice(1)));
}

function saysCommandPassed(claim: WorkClaim): boolean {
  return !claim.isImplied && /\b(?:pass(?:e[ds])?|green|succeed(?:s|ed))\b/i.test(claim.quote) && namesCommand(claim);
}

function countsFailures(sentence: string, failure?: Run): boolean {
  const failed = failure && sumCounts(failure)?.failed;
  if (!failed) return false;
  const word = ["one", "two", "three"][failed - 1] ?? failed;
  return new RegExp(`\\b(?:${failed}|${word}) (?:\\S+ ){0,4}fail`, "i").test(sentence);
}

/** Whether a sentence is about another kind of check, or quotes another run than the one that the claim names. */
function isOfOtherRun(sentence: string, { claim, purpose, fit, allRuns }: Question, failure?: Run): boolean {
  if (!MENTIONS[purpose].test(sentence) && Object.values(MENTIONS).some((words) => words.test(sentence))) return true;
  const own = [...claim.names, failure?.command.line, failure?.command.output].join("\n");
  const quoted = [...sentence.matchAll(/`([^`]+)`/g)].map(([, text = ""]) => text);
  if (fit !== "named" || quoted.some((text) => own.includes(text))) return false;
  const others = allRuns.filter(({ outcome }) => outcome !== "passed").map(({ program }) => program.words.join(" "));
  // With no word on how the claim's command ended, a task of the same kind may be that command in other words.
  const mayBeSame = (role: Role): boolean =>
    failure !== undefined &&
    !saysCommandPassed(claim) &&
    role.purposes.includes(purpose) &&
    (role.isOpaque || failure.role.isOpaque || role.tool === failure.role.tool);
  return quoted.some(
    (text) =>
      (/[ /]/.test(text) && others.some((line) => line.includes(text))) ||
      readCommands(text).some(({ role }) => role.purposes.length > 0 && !mayBeSame(role)),
  );
}

function splitClauses(message: string): string[] {
  return message.split(/\n|; |(?<=[^\d.]\.) (?=[A-Z`])/).filter((sentence) => /\p{L}/u.test(sentence));
}
