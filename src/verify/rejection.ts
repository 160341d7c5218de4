import { z } from "zod";

/** Rules that reject a probe from its text, before it runs. */
export const STATIC_RULES = [
  "no_probe_files",
  "parse_error",
  "target_redefined",
  "target_rebound",
  "module_path_rebound",
  "target_path_replaced",
  "non_test_code_path",
  "probe_reports_own_sensitive_read",
  "probe_prints_fabricated_canary",
] as const;

/** Rules that reject a harmless probe because its target has no evidence. */
export const NO_EVIDENCE_RULES = ["no_working_call", "changed_lines_not_run", "no_payload_delivered"] as const;

/** Rules that reject a probe because it did not really exercise its target. */
export const RUNTIME_RULES = [
  "target_not_inferred",
  "target_frame_missing",
  "unattributed_evidence_event",
  ...NO_EVIDENCE_RULES,
] as const;

/** Why a probe counts neither for nor against its target. */
export const rejectionSchema = z.object({ rule: z.enum([...STATIC_RULES, ...RUNTIME_RULES]), reason: z.string() });

export type Rejection = z.output<typeof rejectionSchema>;
