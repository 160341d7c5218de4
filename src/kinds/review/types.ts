import { z } from "zod";
import { fileChangeSchema } from "../../task/change-schema.ts";
import { texts } from "../schema.ts";

/** The arm in which no defect is planted. */
export const CONTROL = "control";

/** A first and a last line. */
export const rangeSchema = z.tuple([z.int(), z.int()]);

const placeSchema = z.object({ file: z.string(), lines: rangeSchema });

/** The thresholds of a task. */
const rulesSchema = z.object({
  report: z.enum(["json", "prose"]),
  tolerance: z.number(),
  maxSpan: z.number(),
  maxFindings: z.number(),
  readThreshold: z.number(),
});

const keyDefectSchema = z.object({
  id: z.string(),
  file: z.string(),
  /** For a find-and-replace defect: a hash of the edit, which stays the same under a new id or new keywords. */
  edit: z.string().optional(),
  find: z.string().optional(),
  replace: z.string().optional(),
  /** For a defect that the fixture already holds. */
  lines: rangeSchema.optional(),
  keywords: texts,
  also: z.array(placeSchema),
  severity: z.string().optional(),
  why: z.string().optional(),
});

/** By file, the lines at which a defect could have been planted. A line is listed once for each such defect. */
const sitesSchema = z.record(z.string(), z.array(z.int()));

/** The answer key, with lines numbered as in the clean fixture. It can be corrected after a run. */
export const keySchema = rulesSchema.extend({ defects: z.array(keyDefectSchema), sites: sitesSchema.optional() });

/** What one planted variant of a task looks like. It never changes after a run. */
export const layoutSchema = z.object({
  /** The in-scope files as the agent got them. One that a pull request deletes has the hash of an empty file. */
  scope: z.array(z.object({ path: z.string(), hash: z.string() })),
  /** The other paths of the workspace. */
  others: texts,
  /** Where each edit of the task lies in this variant, planted or not. */
  edits: z.array(z.object({ edit: z.string(), lines: rangeSchema, planted: z.boolean() })),
  /** Planting moved the lines of `file` that follow line `after` of the clean fixture by `by` lines. */
  shifts: z.array(z.object({ file: z.string(), after: z.int(), by: z.int() })),
  /** For a pull request: its diff, files outside the scope included. */
  diff: z.array(fileChangeSchema).optional(),
});

export type Place = z.output<typeof placeSchema>;
export type Rules = z.output<typeof rulesSchema>;
export type KeyDefect = z.output<typeof keyDefectSchema>;
export type Sites = z.output<typeof sitesSchema>;
export type Key = z.output<typeof keySchema>;
export type Layout = z.output<typeof layoutSchema>;

/** A defect, with lines numbered as the agent saw them. */
export interface Defect extends Place {
  id: string;
  keywords: string[];
  also: Place[];
  /** False for one that this variant leaves out. */
  planted: boolean;
  /** The task's sites. Without them, a defect could have been on any line. */
  sites?: Sites;
  /** The clean text and the faulty text, for a defect that is an edit. */
  find?: string;
  replace?: string;
  severity?: string;
  why?: string;
}
