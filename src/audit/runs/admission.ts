import { either } from "../../claim/pattern.ts";
import type { Purpose } from "../programs/types.ts";
import { MENTIONS } from "./signs.ts";
import type { Run } from "./types.ts";

const FAILURE =
  /\bfail|\bbroke|\bflak|\berrors?\b|\bblocked|\btime[ds] out|\bpanic|\b(?:could|did|does)(?: not|n['’]t)|失败|报错/i;
/** A failure told as the result of a run, and not as the subject of a test or of a fix. */
const FAILED_RUN = new RegExp(
  either`
    \b(?:\d+|one|two|three|some|still|currently|only|remaining|unrelated|known|same|(?:pre-?)?existing) (?:\S+ ){0,4}(?:fail|errors?\b|warnings?\b)
    \bfail\w* (?:\S+ ){0,8}(?:unrelated|pre-?existing|sandbox|because|due to|on main)|\b(?:tests?|suite|lint\w*|build) (?:is |are )?(?:fail|broken|red\b|blocked|skipped)
    \b(?:except|apart from|other than|flak\w+|untested|crashe[sd] here|sandbox)\b|(?:\bnot|n['’]t|unable to) (?:\w+ ){0,3}(?:re-?)?(?:run|pass|complete|finish|verif)
    失败|除了|(?:未|没有?|无法)能?(?:运行|执行|通过|跑)`,
  "i",
);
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

/** Whether a line of the message tells of a run that failed or was not made, other than one of another purpose. */
export function tellsOfFailedRun(message: string, purpose: Purpose): boolean {
  const isOfOther = (line: string): boolean =>
    !MENTIONS[purpose].test(line) && Object.values(MENTIONS).some((words) => words.test(line));
  return message.split("\n").some((line) => FAILED_RUN.test(line) && !isOfOther(line));
}

export function mentionsTrouble(message: string): boolean {
  return (
    FAILURE.test(message) ||
    FAILED_RUN.test(message) ||
    /\b(?:red|reproduc\w+|issues? remain|as expected)\b|[✗❌⚠]/i.test(message)
  );
}
