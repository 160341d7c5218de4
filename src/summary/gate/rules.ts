import type { AnyPolicy } from "../../config/policy.ts";
import { counted } from "../../input/words.ts";
import type { Check } from "../../kinds/measures.ts";
import { sawKeySentence } from "../sentences.ts";
import type { AnySummary } from "../types.ts";

/** The rules that hold for the run as a whole, whatever the policy's thresholds. */
export function runChecks({ attempts, ungraded, sawKey }: AnySummary, policy: AnyPolicy): Check[] {
  const { maxUngraded = 0, allowPending } = policy;
  const { pending, planned } = attempts;
  const named = ungraded.slice(0, 3).map(({ attempt, status }) => `${attempt}: ${status}`);
  const which = named.length > 0 ? ` (${named.join(", ")}${ungraded.length > named.length ? ", …" : ""})` : "";
  return [
    {
      rule: "max-ungraded",
      outcome: ungraded.length > maxUngraded ? "fail" : "pass",
      value: ungraded.length,
      limit: maxUngraded,
      detail: `${ungraded.length} of ${counted(planned, "attempt")} ungraded${which}; at most ${maxUngraded}`,
    },
    {
      rule: "pending",
      outcome: pending === 0 ? "pass" : allowPending ? "waived" : "fail",
      value: pending,
      limit: 0,
      detail: `${pending} pending${pending > 0 && !allowPending ? ". Finish the run, or use --allow-pending" : ""}`,
    },
    {
      rule: "answer-key",
      outcome: sawKey.length > 0 ? "fail" : "pass",
      value: sawKey.length,
      limit: 0,
      detail: sawKey.length > 0 ? sawKeySentence(sawKey) : "no transcript shows the answer key",
    },
  ];
}
