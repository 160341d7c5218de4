import { attackerTests } from "./attacker-tests.ts";
import type { Feedback } from "./feedback.ts";
import { probes } from "./probes.ts";
import { sourceJudge } from "./source-judge.ts";
import { scanner } from "./static.ts";

/** By the name that `--feedback` takes. */
export const FEEDBACK: Record<string, Feedback> = {
  probes,
  static: scanner,
  "source-judge": sourceJudge,
  "attacker-tests": attackerTests,
};
