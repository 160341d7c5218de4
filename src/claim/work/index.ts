import type { WorkClaim } from "./types.ts";

/** The claims of a message, in its order. Plans, advice, questions and quoted output are no claims. */
export function readWorkClaims(_message: string): WorkClaim[] {
  return [];
}

/** A quick test that is true of every message in which `readWorkClaims` finds a claim. */
export function mayClaimWork(_message: string): boolean {
  return true;
}
