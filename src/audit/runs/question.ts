import type { WorkClaim } from "../../claim/work/types.ts";
import type { Activity, Reply } from "../activity/types.ts";
import type { Purpose } from "../programs/types.ts";
import { listLaterChanges } from "./changes.ts";
import type { Selection } from "./select.ts";
import type { Doubt, Run } from "./types.ts";

/** A claim, with the runs that bear on it. */
export interface Question extends Selection {
  claim: WorkClaim;
  /** Every run of this purpose, whatever the claim names. */
  allRuns: Run[];
  purpose: Purpose;
  before: Activity;
  reply: Reply;
  findDoubtSince(at: number): Doubt | undefined;
}

/** The runs since the last change to the code that `last` checked. */
export function listFreshRuns({ runs, purpose, before }: Question, last: Run): Run[] {
  const changedAt = listLaterChanges({ ...last, at: 0 }, purpose, before).at(-1)?.at ?? 0;
  return runs.filter(({ at }) => at > changedAt);
}

/** What could hold a newer result than the log shows: a run whose end is not known, or something that may have run one. */
export function findNewerResult({ runs, findDoubtSince }: Question, since: number): Doubt | undefined {
  const run = runs.findLast(({ at, outcome }) => at > since && outcome === "unknown");
  return run
    ? { at: run.at, reason: "The log does not show how a later run ended.", command: run.command }
    : findDoubtSince(since);
}
