import { attemptName, listSlots, readAttempt, type Slot } from "../store/attempts.ts";
import { computeAttemptCost } from "../store/cost.ts";
import type { RunFile } from "../store/run-file.ts";

export interface Budget {
  mayStart(): boolean;
  /** `usd` is null when the attempt's cost is not known. */
  charge(agent: string, usd: number | null): void;
}

/** The limit is on the whole folder, so that repeating a command does not spend it again. */
export function openBudget(
  limit: number | undefined,
  out: string,
  run: RunFile,
  todo: Slot[],
  warn: (message: string) => void,
): Budget {
  if (limit === undefined) return { mayStart: () => true, charge() {} };
  const unknown = new Set<string>();
  let [spent, isReached] = [0, false];
  const charge = (agent: string, usd: number | null): void => {
    spent += usd ?? 0;
    if (usd !== null || unknown.has(agent)) return;
    unknown.add(agent);
    warn(
      `--max-cost cannot count an attempt of "${agent}", which reported no cost. If it reports tokens, give it a "price".`,
    );
  };
  // An attempt that is run again is charged then, with its earlier tries.
  const again = new Set(todo.map(attemptName));
  for (const slot of listSlots(run.plan)) {
    const stored = again.has(attemptName(slot)) ? undefined : readAttempt(out, slot);
    if (stored?.state !== "finished") continue;
    const agent = run.agents.find(({ name }) => name === slot.agent);
    charge(slot.agent, computeAttemptCost(stored.record, agent).usd);
  }
  return {
    charge,
    mayStart() {
      if (isReached || spent < limit - 1e-9) return !isReached;
      isReached = true;
      warn(
        `${out} has cost $${spent.toFixed(2)}, which reaches --max-cost ${limit}. Nothing new starts; raise it to go on.`,
      );
      return false;
    },
  };
}
