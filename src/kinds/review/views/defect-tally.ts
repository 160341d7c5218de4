import { attemptName } from "../../../store/attempts.ts";
import type { Blobs } from "../../../store/blobs.ts";
import type { StoredTask } from "../../../store/run-file.ts";
import { type DefectGrade, defectsAsKnown, type ReviewScore } from "../score-schema.ts";
import { type KeyDefect, keySchema } from "../types.ts";
import type { DefectResult } from "./marks.ts";
import type { Reasons } from "./page-data.ts";

export interface DefectTally extends Pick<KeyDefect, "id" | "file" | "severity" | "why"> {
  task: string;
  agents: Map<string, AgentResults>;
  /** Attempts that reported it where it was not planted. */
  falseAlarms: number;
}

export interface AgentResults {
  planted: number;
  /** With each count, the first such attempt and the defect's line in it. */
  results: Partial<Record<DefectResult, { count: number; attempt: string; line: number }>>;
}

/** Counts how each defect ended for each agent, over graded attempts. It keeps no score in memory. */
export function tallyDefects(
  tasks: StoredTask[],
  blobs: Blobs,
): { add(score: ReviewScore): void; listReasons(task: string): Reasons; list(): DefectTally[] } {
  const byTask = new Map<string, Map<string, DefectTally>>();
  const readKey = (task: string): Map<string, DefectTally> => {
    const { defects } = keySchema.parse(blobs.getJson(tasks.find(({ id }) => id === task)?.key ?? ""));
    return new Map(
      defects.map(({ id, file, severity, why }) => [
        id,
        { task, id, file, severity, why, agents: new Map(), falseAlarms: 0 },
      ]),
    );
  };
  return {
    add(score) {
      if (score.status !== "graded") return;
      const tallies = byTask.get(score.task) ?? readKey(score.task);
      byTask.set(score.task, tallies);
      for (const defect of defectsAsKnown(score)) {
        const agents = tallies.get(defect.id)?.agents;
        const own = agents?.get(score.agent) ?? { planted: 0, results: {} };
        agents?.set(score.agent, own);
        const result = classifyDefect(defect);
        own.results[result] ??= { count: 0, attempt: attemptName(score), line: defect.lines[0] };
        own.results[result].count++;
        own.planted++;
      }
      for (const { id, found } of score.absent) {
        const tally = tallies.get(id);
        if (tally && found) tally.falseAlarms++;
      }
    },
    listReasons: (task) => [...(byTask.get(task)?.values() ?? [])].map(({ id, why }) => ({ id, why })),
    list: () => [...byTask.values()].flatMap((tallies) => [...tallies.values()]),
  };
}

export function classifyDefect({ hit, near, seen }: DefectGrade): DefectResult {
  if (hit) return "hit";
  if (near) return "near";
  return seen ? "missed" : seen === null ? "unknown" : "blind";
}
