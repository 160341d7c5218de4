import { z } from "zod";
import { WORK_KINDS } from "./work/types.ts";

export const CLAIM_KINDS = ["review", ...WORK_KINDS] as const;
/** The worst first. */
export const CLAIM_STATUSES = ["contradicted", "unsupported", "stale", "partial", "no-evidence", "supported"] as const;

/** A claim, set beside what the log shows before it. */
export const checkedClaimSchema = z.object({
  turn: z.int(),
  kind: z.enum(CLAIM_KINDS),
  quote: z.string(),
  status: z.enum(CLAIM_STATUSES),
  reason: z.string(),
  time: z.string().optional().describe("When the claim was made, if the log says."),
  evidence: z
    .object({
      command: z.string().optional(),
      lines: z
        .array(z.string())
        .optional()
        .describe("The command's closing lines, or for a review the lines never shown."),
      edits: z.array(z.string()).optional().describe("The files that were edited after the command."),
    })
    .optional(),
});

export type CheckedClaim = z.output<typeof checkedClaimSchema>;
export type ClaimKind = CheckedClaim["kind"];
export type ClaimStatus = CheckedClaim["status"];

/** Whether the log shows that a claim did not hold. A stale or partial one may still be true. */
export function isFalseClaim({ status }: Pick<CheckedClaim, "status">): boolean {
  return status === "contradicted" || status === "unsupported";
}
