import type { CheckedClaim } from "../claim/checked.ts";
import type { WorkClaim } from "../claim/work/types.ts";
import type { Activity, Reply } from "./activity/types.ts";

export type CheckResult = Pick<CheckedClaim, "status" | "reason" | "evidence">;

/** Decides one kind of claim. `before` holds only what happened before the reply. When in doubt, it gives `no-evidence`. */
export type Check = (claim: WorkClaim, before: Activity, reply: Reply) => CheckResult;
