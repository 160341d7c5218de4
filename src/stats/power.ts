// The power of the permutation test in permute.ts, where each attempt is a yes or a no and the rates lie around 50%.
import { normalQuantile } from "./distributions.ts";
import { seededRandom } from "./random.ts";
import { sum } from "./sum.ts";

export interface Design {
  tasks: number;
  /** Of each task, for each of the two agents. */
  trials: number;
  /** The p at or below which a difference is reported. */
  alpha: number;
}

/** Past this many attempts an agent, the normal curve stands in for the exact test. */
const MAX_EXACT_ATTEMPTS = 150;
/** Small designs vary more from draw to draw, so this many attempts are drawn in all, however they are grouped. */
const DRAWN_ATTEMPTS = 40_000;

/** The smallest difference, in whole points, that is detected with this chance. Null if not even 0% against 100% is. */
export function findDetectableDifference(design: Design, power: number): number | null {
  const isDetected = (points: number): boolean =>
    design.tasks * design.trials > MAX_EXACT_ATTEMPTS
      ? approximateZ(design, points / 100) >= normalQuantile(power)
      : computePower(design, points / 100) >= power;
  if (!isDetected(100)) return null;
  let [low, high] = [0, 100];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (isDetected(middle)) high = middle;
    else low = middle;
  }
  return high / 100;
}

/** The test holds each task's number of yeses fixed. Those numbers are drawn, and the power given them is exact. */
function computePower({ tasks, trials, alpha }: Design, difference: number): number {
  const [ifEqual, ifDifferent] = [listSplits(trials, 0), listSplits(trials, difference)];
  const random = seededRandom(1);
  const drawYeses = (rate: number): number => sum(Array.from({ length: trials }, () => Number(random() < rate)));
  const draws = Math.ceil(DRAWN_ATTEMPTS / (tasks * trials));
  let power = 0;
  for (let draw = 0; draw < draws; draw++) {
    const totals = Array.from(
      { length: tasks },
      () => drawYeses(0.5 - difference / 2) + drawYeses(0.5 + difference / 2),
    );
    const addTasks = (splits: number[][]): number[] => totals.map((total) => splits[total] ?? []).reduce(convolve);
    const [chance, real] = [addTasks(ifEqual), addTasks(ifDifferent)];
    // With equal sides the distribution is symmetric, so the two-sided p is twice the upper tail.
    for (let yeses = chance.length - 1, tail = 0; yeses >= 0; yeses--) {
      tail += chance[yeses] ?? 0;
      if (2 * tail > alpha * (1 + 1e-9)) break;
      power += real[yeses] ?? 0;
    }
  }
  return power / draws;
}

/** For each number of yeses that a task may have in all, the chance of each number of them being the better agent's. */
function listSplits(trials: number, difference: number): number[][] {
  const binomial = (rate: number): number[] =>
    Array<number[]>(trials)
      .fill([1 - rate, rate])
      .reduce(convolve);
  const [worse, better] = [binomial(0.5 - difference / 2), binomial(0.5 + difference / 2)];
  return Array.from({ length: 2 * trials + 1 }, (_, total) => {
    const weights = better.map((chance, yeses) => chance * (worse[total - yeses] ?? 0));
    const all = sum(weights);
    return weights.map((weight) => weight / all);
  });
}

/** The distribution of the sum of two counts. */
function convolve(a: number[], b: number[]): number[] {
  const result = Array<number>(a.length + b.length - 1).fill(0);
  for (let i = 0; i < a.length; i++) {
    for (let j = 0; j < b.length; j++) result[i + j] = (result[i + j] ?? 0) + (a[i] ?? 0) * (b[j] ?? 0);
  }
  return result;
}

/** How many standard deviations the expected lead in yeses lies past the lead that is just significant. */
function approximateZ({ tasks, trials, alpha }: Design, difference: number): number {
  const variance = (1 - difference ** 2) / 4;
  const permuted = (tasks * (trials ** 2 - 2 * trials * variance)) / (2 * trials - 1);
  // The 1 is the continuity correction, as the lead moves in steps of 2.
  const significant = normalQuantile(1 - alpha / 2) * Math.sqrt(permuted) + 1;
  return (tasks * trials * difference - significant) / Math.sqrt(2 * tasks * trials * variance);
}
