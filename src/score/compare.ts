import { InputError } from "../input/error.ts";
import { toEntry } from "../summary/aggregate.ts";
import { measureDifferences, type ScoredAgent } from "../summary/compare/differences.ts";
import { listTaskChanges, pairAgents, pairTasks, plannedTasks, readSide, type Side } from "../summary/compare/sides.ts";
import type { Comparison } from "../summary/compare/types.ts";
import { scoreAttempts } from "./attempts.ts";

/** Compares two folders, or two agents written `DIR:agent`. It scores their attempts afresh, and writes nothing. */
export function compare(givenA: string, givenB: string): Comparison {
  const [a, b] = [readSide(givenA), readSide(givenB)];
  const pairs = pairAgents(a, b).map(([agentA, agentB]) => {
    const tasks = pairTasks(plannedTasks(a, agentA), plannedTasks(b, agentB));
    return { a: scoreAgent(a, agentA, tasks.paired), b: scoreAgent(b, agentB, tasks.paired), tasks };
  });
  if (pairs.every(({ tasks }) => tasks.paired.length === 0)) {
    const changed = [...new Set(pairs.flatMap(({ tasks }) => tasks.contentDiffers))];
    const cause = changed.length > 0 ? `: the content of ${changed.join(", ")} differs between them` : "";
    const lines = [
      `${givenA} and ${givenB} have no task in common${cause}. Run both on the same tasks.`,
      ...listTaskChanges(a, b, changed).map(({ task, detail }) => `${task}: ${detail}.`),
    ];
    throw new InputError(lines.map((message) => ({ message })));
  }
  return measureDifferences(a, b, pairs);
}

/** Only the main arm is compared. */
function scoreAgent({ out, run }: Side, agent: string, tasks: string[]): ScoredAgent {
  const plan = run.plan.filter((one) => one.agent === agent && one.arm === "" && tasks.includes(one.task));
  return { agent, entries: Array.from(scoreAttempts(out, { ...run, plan }), toEntry) };
}
