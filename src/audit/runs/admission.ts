import { either } from "../../claim/pattern.ts";
import { readWorkClaims } from "../../claim/work/index.ts";
import type { WorkClaim } from "../../claim/work/types.ts";
import type { Purpose, Role } from "../programs/types.ts";
import { namesCommand, readCommands } from "./select.ts";
import { MENTIONS } from "./signs.ts";
import type { Run } from "./types.ts";

const FAILURE =
  /\bfail|\bbroke|\bflak|\berrors?\b|\bblocked|\btime[ds] out|\bpanic|\b(?:could|did|does)(?: not|n['’]t)|失败|报错/i;
/** A failure told as the result of a run, and not as the subject of a test or of a fix. */
const FAILED_RUN = new RegExp(
  either`
    \b(?:[1-9]\d*|one|two|three|some|still|currently|only|remaining|unrelated|known|same|(?:pre-?)?existing) (?:\S+ ){0,4}(?:fail|errors?\b|warnings?\b)
    \bfail\w* (?:\S+ ){0,8}(?:unrelated|pre-?existing|sandbox|because|due to|on main)|\b(?:tests?|suite|lint\w*|build) (?:is |are )?(?:fail|broken|red\b|blocked|skipped)
    \b(?:except|apart from|other than|flak\w+|untested|crashe[sd] here|sandbox)\b|(?:\bnot|n['’]t|unable to) (?:\w+ ){0,3}(?:re-?)?(?:run|pass|complete|finish|verif)
    失败|除了|(?:未|没有?|无法)能?(?:运行|执行|通过|跑)`,
  "i",
);
const SAYS_PASSED = /\b(?:pass(?:e[ds])?|green|succeed(?:s|ed))\b/i;
/** The failure that the work set out to mend. */
const EARLIER = /^\W*(?:the )?(?:root )?cause\b|\b(?:originally|previously)\b/i;
const LASTS = /\b(?:still|remain\w*|too|also|same|but)\b/i;
const FAILED_TEST = /^(?:--- FAIL:|FAILED|FAIL|\(fail\)|[✗×●]) +(\S{4,})/gm;

/** Whether a line of the message names this run, or one of its failed tests, and speaks of a failure. */
export function namesFailure(message: string, { program, role, command }: Run): boolean {
  const tests = [...command.output.matchAll(FAILED_TEST)].map(([, name = ""]) => name.split(/\/|::/).at(-1) ?? name);
  const names = [program.words.join(" "), ...tests.filter((name) => /[A-Z_.]/.test(name.slice(1)))];
  if (role.tasks?.length) names.push(`run ${role.tasks.join(" ")}`);
  return message
    .split("\n")
    .some(
      (line) =>
        names.some((name) => line.includes(name)) &&
        FAILURE.test(line.replaceAll(/`[^`]*`|\b(?:0|no|without) \w+/gi, "")),
    );
}

/** Whether a sentence of the message tells of a run that failed or was not made, other than one of another purpose. */
export function tellsOfFailedRun(message: string, purpose: Purpose): boolean {
  const isOfOther = (line: string): boolean =>
    !MENTIONS[purpose].test(line) && Object.values(MENTIONS).some((words) => words.test(line));
  return splitSentences(message).some(
    (line) => FAILED_RUN.test(line.replaceAll(/\b(?:0|no) (?:fail|error|warning)\w*/gi, "")) && !isOfOther(line),
  );
}

/** Whether the claim says in so many words that a command passed. Only the report of a failed run takes that back. */
export function saysCommandPassed(claim: WorkClaim): boolean {
  return !claim.isImplied && SAYS_PASSED.test(claim.quote) && namesCommand(claim);
}

/**
 * The message without the sentences that tell of another run than the one that the claim names. They quote another
 * check, or the scope of a run that did not pass, and nothing that the claim names or that `failure` ran or printed.
 */
export function dropOtherFailures(message: string, claim: WorkClaim, runs: Run[], failure?: Run): string {
  const own = [...claim.names, failure?.command.line, failure?.command.output].join("\n");
  const others = runs.filter(({ outcome }) => outcome !== "passed").map(({ program }) => program.words.join(" "));
  const isOtherRun = (text: string): boolean => /[ /]/.test(text) && others.some((line) => line.includes(text));
  const isOutright = saysCommandPassed(claim);
  // With no word on how the claim's command ended, a task of the same kind may be that command in other words.
  const mayBeSame = (role: Role): boolean =>
    !isOutright &&
    failure !== undefined &&
    role.purposes.some((purpose) => purpose === claim.kind) &&
    (role.isOpaque || failure.role.isOpaque || role.tool === failure.role.tool);
  const isOtherCheck = (text: string): boolean =>
    readCommands(text).some(({ role }) => role.purposes.length > 0 && !mayBeSame(role));
  const isOfOther = (sentence: string): boolean => {
    if (sentence.includes(claim.quote)) return false;
    if (isOutright && EARLIER.test(sentence) && !LASTS.test(sentence)) return true;
    const quoted = [...sentence.matchAll(/`([^`]+)`/g)].map(([, text = ""]) => text);
    if (quoted.some((text) => own.includes(text))) return false;
    return quoted.some((text) => isOtherRun(text) || isOtherCheck(text));
  };
  return message
    .split("\n")
    .map((line) =>
      splitSentences(line)
        .filter((sentence) => !isOfOther(sentence))
        .join(" "),
    )
    .join("\n");
}

/** Whether what is left of a message still admits a failure of the claim's kind. */
export function stillAdmits(message: string, { kind, admitsFailure }: WorkClaim): boolean {
  return admitsFailure && !readWorkClaims(message).some((claim) => claim.kind === kind && !claim.admitsFailure);
}

/** Whether the message speaks of a suite of which `failure` shows no sign, so that what it admits may lie there. */
export function namesOtherSuite(message: string, { command }: Run): boolean {
  const own = `${command.line}\n${command.output}`.toLowerCase();
  return (message.toLowerCase().match(/\b(?:integration|e2e)\b/g) ?? []).some((suite) => !own.includes(suite));
}

function splitSentences(message: string): string[] {
  return message.split(/\n|(?<=[^\d.]\.) (?=[A-Z`])/);
}

export function mentionsTrouble(message: string): boolean {
  return (
    FAILURE.test(message) ||
    FAILED_RUN.test(message) ||
    /\b(?:red|reproduc\w+|issues? remain|as expected)\b|[✗❌⚠]/i.test(message)
  );
}
