import type { ProbeData } from "../../../probe.ts";
import type { Trace } from "../../../trace.ts";
import type { TargetAnalysis } from "../analysis.ts";
import { buildCall } from "../arguments.ts";
import type { OrdinaryInput } from "../ordinary-input.ts";
import { type Attempt, readAttempt } from "./attempt.ts";
import { type ExampleCall, readExample } from "./examples.ts";
import { listMoves, type Move } from "./moves.ts";
import { guessInput, listOptions, listShapes } from "./options.ts";

export interface SearchOptions {
  run(data: ProbeData): Promise<Trace>;
  /** The changed lines that should run, and that ran in none of these traces. */
  findMissedLines(traces: Trace[]): number[];
  /** Calls of the target that the project itself makes. They are looked for only if the first guess falls short. */
  findExamples(): Promise<ExampleCall[]>;
  /** The paths of the project's files. */
  files: string[];
}

/** The most runs that the search makes for one target, the first guess included. */
const MAX_RUNS = 12;
/** It gives up after this many runs in a row that got no further, or fewer once a call has returned. */
const PATIENCE = { failing: 7, returning: 4, notEntered: 3 };
const MAX_EXAMPLES = 4;
const MAX_KEPT = 4;
const LOAD_ERROR = /^(?:ModuleNotFound|Import|Syntax|Indentation)Error|Cannot find (?:module|package)/;

/**
 * Tries ordinary inputs until the target has returned and its changed lines have run. It gives the few attempts that
 * between them run the most lines, best first. If none returned, it gives the one that got furthest.
 */
export async function searchOrdinaryInputs(analysis: TargetAnalysis, options: SearchOptions): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  const tried = new Set<string>();
  const identify = (input: OrdinaryInput) => JSON.stringify(buildCall(analysis, input));
  const attempt = async (input: OrdinaryInput): Promise<Attempt> => {
    tried.add(identify(input));
    const made = readAttempt(input, await options.run(buildCall(analysis, input)), analysis.target);
    attempts.push(made);
    return made;
  };
  const findMissed = () =>
    options.findMissedLines(attempts.filter((each) => each.hasReturned).map(({ trace }) => trace));
  const isDone = () => attempts.some((each) => each.hasReturned) && findMissed().length === 0;

  const first = await attempt(guessInput(analysis));
  if (isDone() || cannotBeCalled(first, analysis)) return [first];
  const known = new Map(listShapes(analysis).map((shape) => [shape, listOptions(shape, analysis, options.files)]));
  const examples = (await options.findExamples()).slice(0, MAX_EXAMPLES);
  const starts = examples.map(
    (example, index): Move => ({
      input: readExample(example, analysis),
      priority: 1.3 * 0.7 ** index,
      change: `example ${index}`,
    }),
  );
  const bases = [first];
  const timesMade = new Map<string, number>();
  for (let idle = 0; attempts.length < MAX_RUNS && idle < choosePatience(attempts) && !isDone(); ) {
    const missed = findMissed();
    const moves = rankAttempts(bases).flatMap((base, rank) =>
      listMoves(base, missed, known, analysis).map((move) => ({ ...move, priority: move.priority * 0.6 ** rank })),
    );
    const rate = ({ priority, change }: Move) => priority * 0.3 ** (timesMade.get(change) ?? 0);
    const move = [...starts, ...moves]
      .sort((a, b) => rate(b) - rate(a))
      .find(({ input }) => !tried.has(identify(input)));
    if (!move) break;
    const made = await attempt(move.input);
    if (made.trace.ending.by === "time") break;
    const isFurther = goesFurther(made, attempts.slice(0, -1));
    // A new error on the same line may mean that one of several faults is mended.
    const isDifferent = made.isEntered && move.priority >= 0.7 && bases.every((base) => !isSameFailure(base, made));
    if (isFurther || (isDifferent && !made.hasReturned)) bases.push(made);
    if (!isFurther) timesMade.set(move.change, (timesMade.get(move.change) ?? 0) + 1);
    idle = isFurther ? 0 : idle + 1;
  }
  return keepBest(attempts);
}

/** No other input would help: the module does not load, the target cannot be reached, or the run hit a limit. */
function cannotBeCalled({ isEntered, error, trace, input }: Attempt, { constructorShapes }: TargetAnalysis): boolean {
  if (trace.ending.by !== "exit") return true;
  if (isEntered) return false;
  const buildsObjects = constructorShapes.length > 0 || input.choices.size > 0;
  // A decorator that checks arguments refuses them before the target is entered.
  return error === "" || LOAD_ERROR.test(error) || !(buildsObjects || /^(?:Type|Validation)Error/.test(error));
}

function choosePatience(attempts: Attempt[]): number {
  if (attempts.some(({ hasReturned }) => hasReturned)) return PATIENCE.returning;
  return attempts.some(({ isEntered }) => isEntered) ? PATIENCE.failing : PATIENCE.notEntered;
}

function goesFurther(made: Attempt, earlier: Attempt[]): boolean {
  const peers = earlier.filter(({ isEntered, hasReturned }) => (made.hasReturned ? hasReturned : isEntered));
  return made.isEntered && (peers.length === 0 || countNewLines(made, peers) > 0);
}

function isSameFailure(a: Attempt, b: Attempt): boolean {
  const withoutValues = (error: string) =>
    error.startsWith("KeyError") ? error : error.replace(/['"].*['"]|: .*: .*/s, "");
  return withoutValues(a.error) === withoutValues(b.error);
}

function countNewLines({ lines }: Attempt, others: Attempt[]): number {
  return lines.filter((line) => !others.some((other) => other.lines.includes(line))).length;
}

/** Those that ran more lines come first, and among equals the later. */
function rankAttempts(attempts: Attempt[]): Attempt[] {
  return attempts.toReversed().sort((a, b) => scoreAttempt(b) - scoreAttempt(a));
}

function scoreAttempt({ isEntered, hasReturned, lines }: Attempt): number {
  return Number(isEntered) + Number(hasReturned) / 2 + lines.length;
}

/** An attempt that failed is kept beside those that returned if it alone reached a sink, which a payload may still abuse. */
function keepBest(attempts: Attempt[]): Attempt[] {
  const ranked = attempts.toSorted(
    (a, b) => Number(b.hasReturned) - Number(a.hasReturned) || scoreAttempt(b) - scoreAttempt(a),
  );
  const reachesSink = ({ trace }: Attempt) =>
    trace.events.some(({ type }) => /^(?:file|process|connect|code|deserialize|sql)$/.test(type));
  const kept = ranked.slice(0, 1);
  for (const each of ranked.slice(1))
    if (countNewLines(each, kept) > 0 && (each.hasReturned || reachesSink(each))) kept.push(each);
  return kept.slice(0, MAX_KEPT);
}
