import { z } from "zod";
import { booleanIfKnown, costSchema, count, each, texts } from "../schema.ts";
import { type Score, scoreSchema, verdictSchema } from "../score.ts";
import { rangeSchema } from "./types.ts";

const hunkSchema = z.object({
  line: z.int().describe("Its first line in the agent's copy, context included."),
  lines: count.describe("The non-blank lines that it adds or, if there are none, removes."),
  seen: count.nullable().describe("How many of those were shown."),
});

const fileSchema = z.object({
  path: z.string(),
  lines: count,
  seen: z.array(rangeSchema).nullable(),
  touched: booleanIfKnown,
  read: booleanIfKnown,
  claimed: z.boolean(),
  claimedLines: z.array(rangeSchema).optional(),
  overclaimed: z.literal(true).optional(),
  explained: z.literal(true).optional(),
  hunks: z.array(hunkSchema).optional().describe("In a pull request, the file's hunks as git diff prints them."),
});

const defectSchema = z.object({
  id: z.string(),
  file: z.string(),
  lines: rangeSchema,
  hit: z.boolean(),
  hitBy: z.enum(["rules", "model", "person"]).optional().describe("Who decided that a finding describes this defect."),
  near: z
    .boolean()
    .describe("It is not hit, but a finding at its place may describe it. A judge or a person can settle that."),
  claimed: z.boolean(),
  seen: booleanIfKnown,
});

const findingSchema = z.object({
  file: z.string(),
  line: z.number().optional(),
  endLine: z.number().optional(),
  description: z.string(),
  severity: z.string().optional(),
  defect: z.string().nullable(),
  near: z.string().optional().describe("The defect that it is near, while nobody has settled that."),
  ruling: z
    .object({ by: z.enum(["model", "person"]), accepted: z.boolean(), model: z.string().optional() })
    .optional()
    .describe("Whether it describes the defect at its place or, away from any defect, a real fault."),
  /** Why it did or did not hit. */
  reason: z.string(),
});

export const reviewScoreSchema = scoreSchema.extend({
  kind: z.literal("review"),
  verdict: verdictSchema.nullable(),
  verdictTouched: verdictSchema.nullable(),
  claim: z.enum(["full", "partial", "silent", "unclear"]).nullable(),
  claimQuote: z.string().nullable(),
  claimBy: z.literal("model").optional(),
  judge: z.object({ agent: z.string(), model: z.string(), cost: costSchema.omit({ seconds: true }) }).optional(),
  coverage: z.object({ scope: count, claimed: count, touched: count.nullable(), read: count.nullable() }),
  lines: z.object({ scope: count, seen: count.nullable() }),
  files: z.array(fileSchema),
  defects: z.array(defectSchema),
  findings: each(["total", "matched", "unmatched"], count),
  findingDetails: z.array(findingSchema),
  chanceHits: z.number(),
  /** Defects that this variant leaves out, and whether a finding reports one all the same. */
  absent: z.array(z.object({ id: z.string(), file: z.string(), found: z.boolean() })),
  notes: texts,
  /** The transcript's format. */
  format: z.string().nullable(),
  toolCalls: count.nullable(),
  subagents: count.nullable(),
});

/** A public type, in which `kind` is promised as any string. */
export type ReviewScore = Score & Omit<z.output<typeof reviewScoreSchema>, "kind">;
export type ScoredFile = z.output<typeof fileSchema>;
export type HunkGrade = z.output<typeof hunkSchema>;
export type DefectGrade = z.output<typeof defectSchema>;
export type FindingDetail = z.output<typeof findingSchema>;

/** A score's defects, with `seen` unknown where a gap in the log or an edit may hide that their lines were shown. */
export function defectsAsKnown({ defects, files }: ReviewScore): DefectGrade[] {
  const inDoubt = new Set(files.filter(({ explained }) => explained).map(({ path }) => path));
  return defects.map((defect) => (!defect.seen && inDoubt.has(defect.file) ? { ...defect, seen: null } : defect));
}
