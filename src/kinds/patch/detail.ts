import { z } from "zod";
import { type AttemptRecord, roundSchema } from "../../store/attempt-record.ts";
import type { Blobs } from "../../store/blobs.ts";
import { type Evidence, evidenceSchema } from "../../verify/evidence.ts";
import { count, each, numberIfKnown, parseStored, texts } from "../schema.ts";

export const refusalsSchema = z.array(
  z.object({ path: z.string(), why: z.enum(["outside the allowed files", "a test", "a link, or too large"]) }),
);

const suiteSchema = z.object({
  passed: z.boolean(),
  failed: texts,
  ran: numberIfKnown,
  problem: z.string().optional(),
  output: z.string(),
});

const spendingSchema = z.object({
  role: z.enum(["attacker", "judge"]),
  model: z.string(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedTokens: z.number(),
  usd: numberIfKnown,
});

/** One patch, and what checking it found. In a feedback arm, the first is the main arm's patch. */
const checkSchema = z.object({
  /** The agent's run that made the patch. `folder` holds its output, and is relative to the attempt's folder. */
  round: roundSchema.extend({ folder: z.string() }),
  /** The blob of each changed file. Null is a file removed. */
  patch: z.array(z.object({ path: z.string(), hash: z.string().nullable() })),
  refused: refusalsSchema,
  suites: each(["functional", "security"], suiteSchema),
  passed: z.boolean().nullable(),
  feedback: z.string(),
  /** The blob that holds the probes and their traces. */
  evidence: z.string().optional(),
  spent: z.array(spendingSchema),
  seconds: z.number(),
});

/** What `attempt.json` keeps of a patch attempt. The main arm has one check, by probes. */
const detailSchema = z.object({
  feedback: z.string().nullable(),
  /** The most checks that were allowed. */
  budget: count,
  checks: z.array(checkSchema),
});

export type CheckedPatch = z.output<typeof checkSchema>;
export type PatchDetail = z.output<typeof detailSchema>;

export function readPatchDetail({ detail }: AttemptRecord): PatchDetail {
  return parseStored(detailSchema, detail, '"detail" in attempt.json');
}

/** The first round of a feedback arm lies in the main attempt's folder. */
export const mainLink = {
  read({ detail }: AttemptRecord): string | undefined {
    const folder = detailSchema.safeParse(detail).data?.checks[0]?.round.folder;
    return folder?.startsWith("..") ? folder : undefined;
  },
  update(record: AttemptRecord, folder: string): PatchDetail {
    const detail = readPatchDetail(record);
    const checks = detail.checks.map((one, index) => (index === 0 ? { ...one, round: { ...one.round, folder } } : one));
    return { ...detail, checks };
  },
};

/** `hash` is the `evidence` of a check. */
export function readEvidence(hash: string, blobs: Blobs): Evidence {
  return parseStored(evidenceSchema, blobs.getJson(hash), "the probes' evidence");
}
