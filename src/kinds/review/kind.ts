import type { Kind } from "../kind.ts";
import { reviewFigures } from "./figures/figures.ts";
import { worstAttempt } from "./figures/worst.ts";
import { reviewCompare, reviewGate } from "./measures.ts";
import { reviewScoring } from "./scorer.ts";
import { defectSchema } from "./spec.ts";
import { reviewTables } from "./tables.ts";
import { reviewTasks } from "./tasks.ts";
import { reviewViews } from "./views/index.ts";

export const review = {
  name: "review" as const,
  ...reviewTasks,
  extendJsonSchema(part, json) {
    if (part !== defectSchema) return;
    json.oneOf = [{ required: ["find"] }, { required: ["lines"] }];
    json.dependencies = { find: ["replace"], replace: ["find"] };
  },
  scoring: reviewScoring,
  figures: reviewFigures,
  summaryFields: worstAttempt,
  tables: reviewTables,
  gate: reviewGate,
  compare: reviewCompare,
  views: reviewViews,
} satisfies Kind;
