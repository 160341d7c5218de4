import type { Kind } from "../kind.ts";
import { patchFigures } from "./figures.ts";
import { patchCompare, patchGate } from "./measures.ts";
import { patchScoring } from "./scorer.ts";
import { patchTables } from "./tables.ts";
import { patchTasks } from "./tasks.ts";
import { patchViews } from "./views/index.ts";

export const patch = {
  name: "patch" as const,
  ...patchTasks,
  scoring: patchScoring,
  figures: patchFigures,
  tables: patchTables,
  gate: patchGate,
  compare: patchCompare,
  views: patchViews,
} satisfies Kind;
