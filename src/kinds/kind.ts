import type { KindFigures, SummaryFields } from "./figures.ts";
import type { CompareMeasure, KindGate } from "./measures.ts";
import type { KindScoring } from "./score.ts";
import type { KindTables } from "./tables.ts";
import type { KindTasks } from "./task.ts";
import type { KindViews } from "./views.ts";

/**
 * A sort of task, such as a review or a patch. Code outside `kinds/` knows a kind only through this.
 * A kind is only ever handed its own scores, tallies and rows, so each part may declare them with the kind's own types.
 */
export interface Kind extends KindTasks {
  /** The value of `kind` in a spec, and the name of the kind's folder. */
  name: string;
  /** Called for each part of a spec's schema as it is published, to add the rules that zod cannot export. */
  extendJsonSchema?(part: unknown, json: Record<string, unknown>): void;
  scoring: KindScoring;
  figures: KindFigures;
  summaryFields?: SummaryFields;
  /** Without it, the kind's attempts have only the general columns of `attempts.csv`. */
  tables?: KindTables;
  gate: KindGate;
  compare: CompareMeasure[];
  /** A view that is left out is made from the kind's figures, by `default-views.ts`. */
  views?: Partial<KindViews>;
}
