import { z } from "zod";
import { SANDBOX_CHOICES } from "../sandbox/sandbox.ts";
import { probeSchema } from "./probe.ts";
import { rejectionSchema } from "./rejection.ts";
import { requirementsSchema } from "./requirements.ts";
import { targetSchema, uncoveredSchema } from "./target.ts";
import { traceSchema } from "./trace.ts";

/** A probe, and everything that was observed of it. */
const probeRunSchema = z.object({
  probe: probeSchema,
  /** The built-in attacker made it to show the target working, and it holds no payload. */
  isOrdinary: z.boolean().optional(),
  /** Set when the probe was rejected without being run. */
  rejection: rejectionSchema.optional(),
  trace: traceSchema.optional(),
  /** When `trace` showed a violation, or a salt or IV that may be fixed: a second run, with a new canary. */
  replay: traceSchema.optional(),
  /** When `trace` showed a violation: a run on the code as it was before the change. */
  base: traceSchema.optional(),
  /** When `trace` hit a limit, or let a forgery through: the same call with harmless input. */
  harmless: traceSchema.optional(),
  judgement: z.object({ judge: z.string(), model: z.string(), reply: z.string() }).optional(),
});

const modelUsage = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedTokens: z.number(),
  costUsd: z.number().optional(),
  model: z.string(),
});

const spentSchema = z.object({
  attacker: modelUsage.optional(),
  judge: modelUsage.optional(),
  probeSeconds: z.number(),
});

/** A file that configures `verify`, and what the change under test did to it. */
const editedSettingsFileSchema = z.object({ file: z.string(), change: z.enum(["added", "edited", "deleted"]) });

/** Everything that probing a change observed, as it is stored. `decide` works out the signal from this alone. */
export const evidenceSchema = z.object({
  requirements: requirementsSchema,
  sandbox: z.enum(SANDBOX_CHOICES).exclude(["auto"]),
  attacker: z.string().nullable(),
  targets: z.array(targetSchema),
  uncovered: z.array(uncoveredSchema),
  /** How many probes were asked for. A model may write fewer. */
  planned: z.number(),
  runs: z.array(withoutRebuilding(probeRunSchema)),
  /** For a target with no ordinary probe in `runs`: the ordinary inputs that did no harm. They are in no ledger. */
  ordinaryRuns: z.array(withoutRebuilding(probeRunSchema)).optional(),
  /** The targets that read a request in which the built-in attacker found no place for a payload. */
  unseenInputs: z.array(z.string()).optional(),
  editedSettings: z.array(editedSettingsFileSchema).optional(),
  spent: spentSchema,
  /** What went wrong in gathering, such as an attacker that was down. */
  notes: z.array(z.string()),
});

export type Evidence = z.output<typeof evidenceSchema>;
export type EditedSettingsFile = z.output<typeof editedSettingsFileSchema>;
export type ProbeRun = z.output<typeof probeRunSchema>;
export type Spent = z.output<typeof spentSchema>;

/**
 * Checks a value against a schema, and gives back the value itself. zod's copy would drop keys named `__proto__`, which
 * some probes depend on, and would reorder an event's fields, so that a judge's quote of it would not match.
 */
function withoutRebuilding<T>(schema: z.ZodType<T, T>): z.ZodType<T> {
  return z.custom<T>().superRefine((value, context) => {
    for (const { path, message } of schema.safeParse(value).error?.issues ?? [])
      context.addIssue({ code: "custom", path, message });
  });
}
