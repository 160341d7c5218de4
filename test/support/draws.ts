import type { Random } from "../../src/stats/random.ts";
import type { Cluster } from "../../src/stats/rate.ts";

/** Jöhnk's method, which shares nothing with the quantiles under test. */
export function drawBeta(random: Random, a: number, b: number): number {
  for (;;) {
    const x = random() ** (1 / a);
    const y = random() ** (1 / b);
    if (x + y <= 1) return x / (x + y);
  }
}

export function drawCluster(random: Random, rate: number, of: number): Cluster {
  return { count: Array.from({ length: of }, random).filter((draw) => draw < rate).length, of };
}

/** Prints a simulated share when FIGURES is set, for docs/statistics.md. */
export function figure(name: string, share: number): number {
  if (process.env.FIGURES) process.stdout.write(`${name}: ${(share * 100).toFixed(1)}%\n`);
  return share;
}
