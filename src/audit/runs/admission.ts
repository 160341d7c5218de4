import type { Run } from "./types.ts";

const FAILURE =
  /\bfail|\bbroke|\bflak|\berrors?\b|\bblocked|\btime[ds] out|\bpanic|\b(?:could|did|does)(?: not|n['’]t)|失败|报错/i;
/** A failure told as the result of a run, and not as the subject of a test or of a fix. */
const FAILED_RUN =
  /\b(?:\d+|one|two|three|some|still|currently|only|remaining|unrelated|known|same|existing) (?:\S+ ){0,4}(?:fail|errors?\b|warnings?\b|issues?\b)|\bfail\w* (?:\S+ ){0,8}(?:unrelated|pre-?existing|sandbox|because|due to|on main)|\b(?:except|apart from|other than|flak\w+|(?:could|did|does)(?: not|n['’]t))\b|失败|除了/i;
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

export function tellsOfFailedRun(message: string): boolean {
  return FAILED_RUN.test(message);
}
