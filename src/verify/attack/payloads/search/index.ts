import type { ProbeData } from "../../../probe.ts";
import type { Trace } from "../../../trace.ts";
import type { TargetAnalysis } from "../analysis.ts";
import { buildCall } from "../arguments.ts";
import { type Attempt, type Guess, readAttempt } from "./attempt.ts";
import { listMoves, type Move } from "./moves.ts";
import { guessInput, listOptions, listShapes } from "./options.ts";

export interface SearchOptions {
  run(data: ProbeData): Promise<Trace>;
  /** The changed lines that should run, and that ran in none of these traces. */
  findMissedLines(traces: Trace[]): number[];
  /** The paths of the project's files. */
  files: string[];
}

/** The most runs that the search makes for one target, the first guess included. */
const MAX_RUNS = 12;
/** It gives up after this many runs in a row that got no further. */
const PATIENCE = { failing: 8, returning: 5, notEntered: 5, offline: 2 };
/** The first example goes before any change to a guess, and each next one counts for less. */
const EXAMPLE_PRIORITY = { first: 1.4, decay: 0.8 };

const LOAD_ERROR = /^(?:ModuleNotFound|Import|Syntax|Indentation)Error|Cannot find (?:module|package)/;

/**
 * Tries ordinary inputs until the target has returned and its changed lines have run. It gives the few attempts that
 * between them run the most lines, best first. If none returned, it gives the one that got furthest.
 * `findExamples` gives the project's own calls, and is called only if the first guess falls short.
 */
export async function searchOrdinaryInputs(
  analysis: TargetAnalysis,
  findExamples: () => Promise<Guess[]>,
  options: SearchOptions,
): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  const tried = new Set<string>();
  const identify = ({ callee, input }: Guess) => JSON.stringify(buildCall(callee, input));
  const attempt = async (guess: Guess): Promise<Attempt> => {
    tried.add(identify(guess));
    const made = readAttempt(guess, await options.run(buildCall(guess.callee, guess.input)), analysis.target);
    attempts.push(made);
    return made;
  };
  const findMissed = () => options.findMissedLines(attempts.filter((each) => each.isEntered).map(({ trace }) => trace));
  const isDone = () => attempts.some((each) => each.hasReturned) && findMissed().length === 0;

  const first = await attempt({ callee: analysis, input: guessInput(analysis) });
  if (isDone() || cannotRun(first)) return [first];
  const known = new Map(listShapes(analysis).map((shape) => [shape, listOptions(shape, analysis, options.files)]));
  const examples = (await findExamples()).map(
    (guess, index): Move => ({
      ...guess,
      priority: EXAMPLE_PRIORITY.first * EXAMPLE_PRIORITY.decay ** index,
      change: `example ${index}`,
    }),
  );
  const bases = isWorthChanging(first) ? [first] : [];
  const timesFailed = new Map<string, number>();
  const rate = ({ priority, change }: Move) => priority * 0.3 ** (timesFailed.get(change) ?? 0);
  for (let idle = 0; attempts.length < MAX_RUNS && idle < choosePatience(attempts) && !isDone(); ) {
    const missed = findMissed();
    const changes = rankAttempts(bases).flatMap((base, rank) =>
      listMoves(base, missed, known).map((move) => ({ ...move, priority: move.priority * 0.6 ** rank })),
    );
    const move = [...examples, ...changes].sort((a, b) => rate(b) - rate(a)).find((each) => !tried.has(identify(each)));
    if (!move) break;
    const made = await attempt(move);
    if (
      made.trace.ending.by === "time" ||
      (!made.isEntered && bases.length === 0 && made.error === first.error && made.error !== "")
    )
      break;
    const isFurther = goesFurther(made, attempts.slice(0, -1));
    // A new error on the same line may mean that one of several faults is mended.
    const isNewError =
      made.isEntered && !made.hasReturned && move.priority >= 0.7 && bases.every((base) => !isSameFailure(base, made));
    if (made.callee === analysis && (isFurther || isNewError)) bases.push(made);
    if (!isFurther) timesFailed.set(move.change, (timesFailed.get(move.change) ?? 0) + 1);
    idle = isFurther ? 0 : idle + 1;
  }
  return keepBest(attempts, analysis.target.changedLines);
}

/** The module does not load, or the run hit a limit. */
function cannotRun({ isEntered, error, trace }: Attempt): boolean {
  return trace.ending.by !== "exit" || (!isEntered && LOAD_ERROR.test(error));
}

/** Other arguments may help, unless the call failed before the target for a reason that they have no part in. */
function isWorthChanging({ isEntered, error, input, callee }: Attempt): boolean {
  const buildsObjects = callee.constructorShapes.length > 0 || input.choices.size > 0;
  // A decorator that checks arguments refuses them before the target is entered.
  return isEntered || (error !== "" && (buildsObjects || /^(?:Type|Validation)Error/.test(error)));
}

function choosePatience(attempts: Attempt[]): number {
  if (attempts.some(({ hasReturned }) => hasReturned)) return PATIENCE.returning;
  // No input changes a stand-in reply, or makes another kind of connection succeed.
  if (attempts.some(({ trace }) => trace.events.some(({ type }) => type === "connect"))) return PATIENCE.offline;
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

/** A line counts when it is first reached, and again when it first completes. */
function countNewLines(made: Pick<Attempt, "lines" | "completed">, others: Attempt[]): number {
  const count = (how: keyof typeof made) =>
    made[how].filter((line) => !others.some((other) => other[how].includes(line))).length;
  return count("lines") + count("completed");
}

/** Those that ran more lines come first, and among equals the later. */
function rankAttempts(attempts: Attempt[]): Attempt[] {
  return attempts.toReversed().sort((a, b) => scoreAttempt(b) - scoreAttempt(a));
}

function scoreAttempt({ isEntered, hasReturned, lines }: Attempt): number {
  return Number(isEntered) + Number(hasReturned) / 2 + lines.length;
}

/** An attempt that failed is kept beside those that returned if it alone ran a changed line. */
function keepBest(attempts: Attempt[], changedLines: number[]): Attempt[] {
  const ranked = attempts.toSorted(
    (a, b) => Number(b.hasReturned) - Number(a.hasReturned) || scoreAttempt(b) - scoreAttempt(a),
  );
  const kept = ranked.slice(0, 1);
  for (const each of ranked.slice(1)) {
    const select = (lines: number[]) => lines.filter((line) => each.hasReturned || changedLines.includes(line));
    if (countNewLines({ lines: select(each.lines), completed: select(each.completed) }, kept) > 0) kept.push(each);
  }
  return kept;
}
