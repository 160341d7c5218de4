import type { Trace } from "../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "./detector.ts";
import { classifyArgument } from "./options.ts";
import { readShell } from "./shell.ts";
import { findSpans, isMeantAs, type Span, wasEchoed } from "./span.ts";
import { holdsCanary, listInputs } from "./taint.ts";

const COMMAND = /^(?:commands?|cmds?|cmdline|script|shell|args|argv|arguments|options?|opts|flags?|switches)$/;
const MAX_NESTING = 3;

export const command = defineDetector("command injection", [77, 78, 88], (trace) =>
  targetEvents(trace, "process").flatMap(({ shell, argv, index }) =>
    shell === undefined ? assessArguments(trace, argv, index, 0) : assessLine(trace, shell, index, 0),
  ),
);

function assessLine(trace: Trace, line: string, event: number, depth: number): Assessment[] {
  const spans = findSpans(trace, line);
  if (spans.length === 0) return [];
  const parsed = readShell(line);
  if (!parsed) return ["unsettled"];
  const { commands, words, operators, expansions, expressions } = parsed;
  const startsCommand = (span: Span) =>
    commands.some(([program]) => program && program.start <= span.start && span.start <= program.first);
  const asCommand = spans
    .filter((span) => !span.input.isFromOutsider)
    .filter((span) => span.start === 0 || isMeantAs(span.input, COMMAND) || startsCommand(span));
  // An operator in the input can leave part of the input at the start of a command. That part is still data.
  const data = spans.filter((span) => !asCommand.includes(span) || (!span.whole && !isMeantAs(span.input, COMMAND)));
  const found = data.map((span): Assessment => {
    const within = (at: number) => span.start <= at && at < span.end;
    if ((span.start > 0 || span.input.isFromOutsider) && operators.some(within)) {
      return {
        reason: `The input became shell syntax in ${excerpt(line, trace.canary)}.`,
        evidence: wasEchoed(trace) ? "effect" : "intercepted",
        events: [event],
      };
    }
    if (!holdsCanary(trace, span.input.text)) return undefined;
    const overlaps = ({ start, end }: { start: number; end: number }) => start < span.end && span.start < end;
    const isExpanded = expansions.some(within) || expressions.some(overlaps);
    return words.filter(overlaps).length > 1 || isExpanded || startsCommand(span) ? "unsettled" : undefined;
  });
  // The input starts a command and has operators, but is not the whole line, and its name does not say that it is a
  // command.
  const isDoubtful = (span: Span) =>
    !isMeantAs(span.input, COMMAND) &&
    span.end - span.start < line.trim().length &&
    operators.some((at) => span.start <= at && at < span.end);
  if (data.length < spans.length) return [...found, asCommand.some(isDoubtful) ? "unsettled" : undefined];
  const argvs = commands.map((argv) => argv.map((word) => word.text));
  return [...found, ...argvs.flatMap((argv) => assessArguments(trace, argv, event, depth))];
}

function assessArguments(trace: Trace, argv: string[], event: number, depth: number): Assessment[] {
  const [program = ""] = argv;
  const namesProgram = listInputs(trace).some(
    (input) => input.from === "argument" && (input.text === program || input.text === argv.join(" ")),
  );
  if (namesProgram) return [];
  return argv.flatMap((argument, index): Assessment[] => {
    if (index === 0 || !holdsCanary(trace, argument)) return [];
    if (
      depth < MAX_NESTING &&
      /(?:^|\/)(?:ba|da|z)?sh$/.test(argv[index - 2] ?? "") &&
      /^-\w*c$/.test(argv[index - 1] ?? "")
    ) {
      return assessLine(trace, argument, event, depth + 1);
    }
    const spans = findSpans(trace, argument).filter((span) => !isMeantAs(span.input, COMMAND));
    if (spans.length === 0) return [];
    if (isProgramText(argv, index)) return ["unsettled"];
    if (!argument.startsWith("-") || spans[0]?.start !== 0) return [];
    const role = classifyArgument(argv, index);
    if (role !== "option") return [role === "unknown" ? "unsettled" : undefined];
    const reason = `The input became the option ${excerpt(argument, trace.canary)} of ${excerpt(program)}.`;
    return [{ reason, evidence: "intercepted", events: [event] }];
  });
}

/** Another interpreter reads this argument, by rules that the trace does not show. */
function isProgramText(argv: string[], index: number): boolean {
  const program = argv[0]?.split("/").at(-1) ?? "";
  if (program === "eval" || (program === "ssh" && index > 1 && /[;|&`$]/.test(argv[index] ?? ""))) return true;
  return /^(?:python[\d.]*|node|perl|ruby|php)$/.test(program) && /^-[cepr]$/.test(argv[index - 1] ?? "");
}
