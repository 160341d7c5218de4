import { flattenSteps, type Step } from "./steps.ts";
import type { Program } from "./types.ts";

type Status = Program["status"];

/** These are taken never to fail, so a failure of the line is that of another program. */
const RELIABLE = new Set(["echo", "printf", "true", ":", "cd", "export", "set", "pwd", "tail", "head", "tee", "sleep"]);
const EXIT_STATUS = /\$\?|\$\{\?\}|\$\{?(?:PIPESTATUS\[0\]|pipestatus\[1\])\}?/;

/** Gives each program of a step its status, from the step's own and from what `echo` printed about it. */
export function assignStatuses(step: Step, status: Status, output: string): void {
  const assign = (inner: Step, to: Status): void => assignStatuses(inner, to, output);
  if (status === "not-run") for (const program of flattenSteps(step)) program.status = status;
  else if (step.type === "program") {
    step.program.status = status;
    if (step.body) assign(step.body, status);
    for (const inner of step.substitutions) assign(inner, step.program.words.length === 0 ? status : "unknown");
  } else if (step.type === "list") assignList(step.steps, step.stopsOnError, status, output);
  else if (step.type === "pipe") {
    const last = step.steps.length - 1;
    const suspects = step.steps.filter((stage) => !isReliable(stage));
    for (const [index, stage] of step.steps.entries()) {
      if (!step.failsWithAny || status === "succeeded")
        assign(stage, step.failsWithAny || index === last ? status : "unknown");
      else assign(stage, suspects.length === 1 && suspects[0] === stage ? status : "unknown");
    }
  } else if (step.type === "opaque") {
    for (const inner of step.steps) assign(inner, "unknown");
    if (step.isConditional) markConditional(step);
  } else {
    const [left, right] = step.steps;
    const statuses = step.type === "&&" ? splitAnd(left, right, status, output) : splitOr(right, status, output);
    assign(left, statuses[0]);
    assign(right, statuses[1]);
    if (statuses[0] === "unknown" && !(step.type === "&&" && isReliable(left))) markConditional(right);
  }
}

function splitAnd(left: Step, right: Step, status: Status, output: string): [Status, Status] {
  const wasPrinted = findEcho(right, output);
  if (status === "succeeded" || (wasPrinted && status === "unknown")) return ["succeeded", "succeeded"];
  if (isReliable(left) && !/\bcd:.*no such/i.test(output)) return ["succeeded", status];
  if (status === "failed" && isReliable(right)) return ["failed", "not-run"];
  // A later `echo` that was printed shows that the chain got that far.
  return left.type === "&&" && findEcho(left.steps[1], output) ? ["succeeded", status] : ["unknown", "unknown"];
}

function splitOr(right: Step, status: Status, output: string): [Status, Status] {
  if (status === "failed") return ["failed", "failed"];
  const wasPrinted = findEcho(right, output);
  if (wasPrinted) return ["failed", "succeeded"];
  const wouldExit = flattenSteps(right).some(({ words }) => /^(?:exit [1-9]|false$)/.test(words.join(" ")));
  return status === "succeeded" && (wouldExit || wasPrinted === false) ? [status, "not-run"] : ["unknown", "unknown"];
}

function assignList(steps: Step[], stopsOnError: boolean, status: Status, output: string): void {
  const printed = new Map<string, number>();
  for (const [index, step] of steps.entries()) {
    const isLast = index === steps.length - 1;
    const isKnown = stopsOnError ? status === "succeeded" && (isLast || step.type !== "&&") : isLast;
    const echoed = readEchoedStatus(steps.slice(index + 1, index + 6), output, printed);
    const passedOn =
      echoed ?? (isPassedOn(steps[index + 1], steps.at(-1)) ? { status, isOfFirstStage: false } : undefined);
    assignStatuses(step, passedOn && !passedOn.isOfFirstStage ? passedOn.status : isKnown ? status : "unknown", output);
    const pipe = step.type === "&&" ? step.steps[1] : step;
    if (passedOn?.isOfFirstStage && pipe.type === "pipe" && pipe.steps[0]) {
      assignStatuses(pipe.steps[0], passedOn.status, output);
    }
    if (stopsOnError && status !== "succeeded" && index > 1) markConditional(step);
  }
}

/** As in `make; code=$?; tail log; exit $code`. */
function isPassedOn(next: Step | undefined, last: Step | undefined): boolean {
  const name = next?.type === "program" ? /^(\w+)=\$\?$/.exec(next.assigned[0] ?? "")?.[1] : undefined;
  return name !== undefined && last?.type === "program" && last.program.words.join(" ") === `exit $${name}`;
}

/** Reads the number that `echo "exit: $?"` printed. `printed` counts the uses of each wording, which may be repeated. */
function readEchoedStatus(
  following: Step[],
  output: string,
  printed: Map<string, number>,
): { status: Status; isOfFirstStage: boolean } | undefined {
  const [next] = following;
  if (!next) return undefined;
  const saved = next.type === "program" ? /^(\w+)=(.*)$/.exec(next.assigned[0] ?? "") : null;
  const texts = saved
    ? following.map((step) => readEchoText(step)?.replace(`$${saved[1]}`, () => saved[2] ?? ""))
    : [readEchoText(next)];
  const text = texts.find((each) => each && EXIT_STATUS.test(each));
  if (!text) return undefined;
  const [before = "", after = ""] = text.split(EXIT_STATUS).map((part) => part.trim());
  const codes = output.split("\n").flatMap((raw) => {
    const line = raw.trim();
    const code =
      line.startsWith(before) && line.endsWith(after) && line.slice(before.length, line.length - after.length);
    return code && /^ ?\d{1,3} ?$/.test(code) ? [Number(code)] : [];
  });
  const use = printed.get(text) ?? 0;
  printed.set(text, use + 1);
  const code = before === "" && after === "" && codes.length > 1 ? undefined : codes[use];
  if (code === undefined) return undefined;
  return { status: code === 0 ? "succeeded" : "failed", isOfFirstStage: /pipestatus/i.test(text) };
}

/** Whether the text of a plain `echo` is a line of the output. Undefined for any other step. */
function findEcho(step: Step, output: string): boolean | undefined {
  const text = step.type === "program" ? readEchoText(step)?.trim() : undefined;
  if (!text || /[$`\\]/.test(text)) return undefined;
  return `\n${output.replaceAll("\r", "")}\n`.includes(`\n${text}\n`);
}

function readEchoText(step: Step): string | undefined {
  if (step.type === "&&" || step.type === "||") return readEchoText(step.steps[0]);
  if (step.type !== "program" || step.program.isFiltered) return undefined;
  const [name, ...rest] = step.program.words;
  return name === "echo" ? rest.join(" ") : undefined;
}

function isReliable(step: Step): boolean {
  if (step.type === "program") {
    const [name] = step.program.words;
    return name === undefined ? step.substitutions.length === 0 : RELIABLE.has(name);
  }
  if (step.type === "&&") return step.steps.every(isReliable);
  const last = step.steps.at(-1);
  const endsWithLast = step.type === "pipe" ? !step.failsWithAny : step.type === "||";
  return endsWithLast && last !== undefined && isReliable(last);
}

function markConditional(step: Step): void {
  for (const program of flattenSteps(step)) program.isConditional = true;
}
