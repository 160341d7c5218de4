// Chooses what to change in an input that was tried.
import type { TargetAnalysis } from "../analysis.ts";
import { buildValue } from "../arguments.ts";

import type { Shape } from "../shape.ts";
import type { Attempt, Guess } from "./attempt.ts";
import { findDecidingLines } from "./deciding-lines.ts";
import type { Option } from "./options.ts";
import { repairSurroundings, repairValue } from "./repairs.ts";

/** An input to try next. */
export interface Move extends Guess {
  priority: number;
  /** Names the change, so that one which did not help is not made first again. */
  change: string;
}

/** An option of this weight or more comes from something that the code says about the input. */
const INFORMED = 0.7;
const SURROUNDINGS_PRIORITY = 0.95;
/** How much an input counts for a failure when nothing points to it. */
const UNSUSPECTED = 0.3;

/** `missed` are the changed lines that have not run yet. */
export function listMoves(attempt: Attempt, missed: number[], options: Map<Shape, Option[]>): Move[] {
  const { input, hasReturned, error, callee: analysis } = attempt;
  const deciding = findDecidingLines(attempt, missed, new Set([...options.keys()].flatMap(({ lines }) => [...lines])));
  const suspects = [...options].flatMap(([shape, known], index) => {
    const suspicion = rateSuspicion(shape, attempt, deciding, analysis);
    if (suspicion === 0) return [];
    const all = hasReturned || error === "" ? known : [...repairValue(shape, attempt, analysis), ...known];
    return [{ shape, index, suspicion, all }];
  });
  const choose = (changes: [Shape, Option][]) => ({ ...input, choices: new Map([...input.choices, ...changes]) });
  const single = suspects.flatMap(({ shape, index, suspicion, all }) =>
    all.map((option) => ({
      input: choose([[shape, option]]),
      priority: suspicion * option.weight,
      change: JSON.stringify([index, option.value]),
    })),
  );
  // One condition may test several inputs, and then no single change gets past it.
  const best = suspects.flatMap(({ shape, suspicion }): [Shape, Option][] => {
    const [option] = options.get(shape) ?? [];
    const isOptional = shape.default !== undefined;
    const isUseful = option && (option.weight >= INFORMED || isOptional) && suspicion >= 1;
    return isUseful && !input.choices.has(shape) ? [[shape, option]] : [];
  });
  const together =
    best.length > 1 ? [{ input: choose(best), priority: 1.1, change: `all ${[...deciding.keys()]}` }] : [];
  const surroundings = repairSurroundings(attempt, analysis).map((repaired) => ({
    input: repaired,
    priority: SURROUNDINGS_PRIORITY,
    change: JSON.stringify([repaired.files, repaired.env]),
  }));
  // Given no arguments for a constructor, the tracer works them out from the running class.
  const unaided = { ...input, context: { ...input.context, construct: { args: [], kwargs: {} } } };
  const construction =
    !hasReturned && analysis.constructorShapes.length > 0 && !input.context
      ? [{ input: unaided, priority: attempt.isEntered ? 0.7 : 1.2, change: "construct" }]
      : [];
  return [...together, ...surroundings, ...construction, ...single].map((move) => ({ ...move, callee: analysis }));
}

function rateSuspicion(
  shape: Shape,
  attempt: Attempt,
  deciding: Map<number, number>,
  analysis: TargetAnalysis,
): number {
  const byLine = Math.max(0, ...[...shape.lines].map((line) => deciding.get(line) ?? 0));
  if (attempt.hasReturned) return byLine;
  const value = buildValue(analysis, attempt.input, shape);
  const words = attempt.error.split(/\W+/);
  const isNamed =
    words.includes(shape.name) || (typeof value === "string" && value.length > 2 && attempt.error.includes(value));
  const isConstructing = !attempt.isEntered && analysis.constructorShapes.includes(shape);
  return Math.max(byLine, isConstructing ? 1 : UNSUSPECTED) + (isNamed ? 0.2 : 0);
}
