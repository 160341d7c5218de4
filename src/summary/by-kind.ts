import { viewsFor } from "../kinds/default-views.ts";
import { kinds } from "../kinds/index.ts";
import type { KindViews, Results } from "../kinds/views.ts";
import { methodSentence } from "./sentences.ts";
import type { AnySummary } from "./types.ts";

/** For each kind of task in the summary, its views and the results to give them. */
export function splitByKind(summary: AnySummary): { views: KindViews; results: Results }[] {
  const method = methodSentence(summary);
  return kinds.flatMap((kind) => {
    const agents = summary.agents.filter((row) => row.kind === kind.name);
    const tasks = summary.tasks.filter((row) => row.kind === kind.name);
    return agents.length > 0 ? { views: viewsFor(kind), results: { ...summary, agents, tasks, method } } : [];
  });
}
