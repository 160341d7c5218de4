import type { z } from "zod";
import type { Row, TaskFields } from "../kinds/figures.ts";
import type { BuiltInKind } from "../kinds/index.ts";
import type { generalSummarySchema } from "./schema/summary.ts";

/** A summary as the code that knows no kind reads it. */
export type AnySummary<R extends Row = Row> = z.output<typeof generalSummarySchema> & {
  /** A row for each agent and kind of task. */
  agents: R[];
  /** The same figures for each task. */
  tasks: (R & TaskFields)[];
};

/** `summary.json`. Testing a row's `kind` narrows it to the figures of that kind. */
export type Summary = AnySummary<KindRow<BuiltInKind>> & Intersection<KindFields<BuiltInKind>>;

type KindRow<K> = K extends { name: infer Name; figures: { schema: z.ZodType<infer Figures> } }
  ? Row<Figures> & { kind: Name }
  : never;

type KindFields<K> = K extends { summaryFields: { schema: z.ZodType<infer Fields> } } ? Fields : never;

/** Turns `A | B` into `A & B`. */
type Intersection<Union> = (Union extends unknown ? (part: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
