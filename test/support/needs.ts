import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";

export const root = join(import.meta.dirname, "../..");
export const samples = join(root, "../shared/samples");

/** Skips the test on a user's machine, saying why, and fails it in CI. */
export function need(context: TestContext, present: boolean, what: string): void {
  if (present) return;
  if (process.env.CI) throw new Error(`This test needs ${what}.`);
  context.skip(`needs ${what}`);
}

/** A CI machine that cannot have the samples says so with `OVERCLAIM_NO_SAMPLES`. */
export function needSamples(context: TestContext): void {
  if (process.env.OVERCLAIM_NO_SAMPLES) context.skip("needs the samples in ../shared");
  need(context, existsSync(samples), "the samples in ../shared");
}

export function needProgram(context: TestContext, ...programs: string[]): void {
  for (const program of programs) {
    need(context, spawnSync("sh", ["-c", 'command -v "$0"', program]).status === 0, `the program ${program}`);
  }
}
