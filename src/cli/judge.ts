import type { Summary } from "../summary/types.ts";
import { warn } from "./output.ts";

export const JUDGE_FLAG = [
  "--judge <agent>",
  "an api agent that settles nears and unclear claims, and checks hits",
] as const;
export const JUDGE_CONFIG_FLAG = ["--config <file>", "where the judge is defined"] as const;

/** Checks the judge now, before any work, and returns the step that judges a folder and scores it. */
export async function judgeStep(
  name: string | undefined,
  config: string | undefined,
  signal?: AbortSignal,
): Promise<((out: string) => Promise<Summary>) | undefined> {
  if (name === undefined) return undefined;
  const { judgeOut, loadJudge } = await import("../score/judge.ts");
  const judge = await loadJudge(name, config);
  return (out) => judgeOut(out, judge, { signal, warn });
}
