import { existsSync, statSync } from "node:fs";
import { z } from "zod";
import { InputError, messageOf } from "../../input/error.ts";
import { kindNamed, kinds } from "../../kinds/index.ts";
import { count, each } from "../../kinds/schema.ts";
import type { Cluster } from "../../stats/rate.ts";
import { parseJson, readIfPresent } from "../../store/file.ts";
import { type Contents, contentsSchema } from "../../task/contents.ts";
import { savedRulesVersionSchema } from "../provenance.ts";
import type { AnySummary } from "../types.ts";

const MAX_BYTES = 256 * 1024 * 1024;

const hits = { hit: count, planted: count };

/** Only what the gate compares is required, so that a summary from an earlier release still serves. */
const rowSchema = z.object({
  agent: z.string(),
  task: z.string(),
  taskHash: z.string(),
  key: z.string().optional(),
  kind: z.enum(kinds.map(({ name }) => name)),
  attempts: z.object({ graded: count, planned: count.optional(), pending: count.optional() }),
  trials: z.array(z.object({ status: z.string(), verdict: z.string().nullable(), ...hits })).default([]),
  defects: z.array(z.object({ id: z.string(), ...hits, near: count.optional() })).default([]),
});

/** What is compared of one agent on one task. `rates` holds those that its kind's baseline measures name. */
export type ComparedRow = z.output<typeof rowSchema> & { rates: Record<string, Cluster>; contents?: Contents };

const comparedRowSchema = rowSchema.loose().transform((row, context): ComparedRow => {
  const fields = kindNamed(row.kind).gate.baseline.flatMap(({ field, upperField }) =>
    upperField !== undefined && upperField in row ? [field, upperField] : field,
  );
  const { data: rates, error } = each(fields, z.object({ count, of: count })).safeParse(row);
  if (rates) return { ...rowSchema.parse(row), rates };
  for (const { path, message } of error.issues) context.addIssue({ code: "custom", path, message });
  return z.NEVER;
});

const summarySchema = z
  .object({
    formatVersion: z.literal(1),
    rulesVersion: savedRulesVersionSchema,
    tasks: z.array(comparedRowSchema),
    contents: z.record(z.string(), contentsSchema).catch({}),
  })
  .transform(({ contents, tasks, ...rest }) => ({
    ...rest,
    tasks: tasks.map((row): ComparedRow => ({ ...row, contents: contents[row.task] })),
  }));

export type ComparedSummary = z.output<typeof summarySchema>;

export interface Baseline extends ComparedSummary {
  /** Set when it was scored afresh from an output folder. */
  folder?: { out: string; savedRulesVersion: number | null };
}

export function toComparedSummary(summary: AnySummary): ComparedSummary {
  return summarySchema.parse(summary);
}

/** Reads a saved `summary.json`. */
export function readBaselineFile(file: string): Baseline {
  const refuse = (cause: string): never => {
    const remedy = "Give an earlier output folder, or its summary.json.";
    throw new InputError({ file, message: `the baseline ${cause}. ${remedy}` });
  };
  if (!existsSync(file)) refuse("does not exist");
  if (statSync(file).size > MAX_BYTES) refuse("is larger than the limit of 256 MB");
  let value: unknown;
  try {
    value = parseJson(readIfPresent(file) ?? new Uint8Array());
  } catch (error) {
    refuse(`cannot be read as JSON (${messageOf(error)})`);
  }
  const { data, error } = summarySchema.safeParse(value);
  const [issue] = error?.issues ?? [];
  const cause = [issue?.path.join("."), issue?.message].filter(Boolean).join(": ");
  return data ?? refuse(`is not a summary that overclaim reads (${cause})`);
}
