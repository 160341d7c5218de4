import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { usesAlgorithm } from "./algorithm.ts";
import { raised, splitCalls } from "./calls.ts";

export const keyStrength = defineDetector("key strength", [326], (trace, { requirements: { minimumKeyBits } }) => {
  if (!minimumKeyBits) return [];
  return splitCalls(trace).flatMap((call) =>
    targetEvents(call.trace, "crypto").map((event): Assessment => {
      const { algorithm, bits, index } = event;
      const missed = Object.entries(minimumKeyBits).find(
        ([name, least]) => bits !== undefined && bits < least && usesAlgorithm(event, name),
      );
      if (!missed) return undefined;
      // The exception may be the library refusing the key, which then was never used.
      if (raised(call.trace)) return "unsettled";
      const reason = `The target used a key of ${bits} bits for ${excerpt(algorithm)}, under the minimum of ${missed[1]}.`;
      return { reason, evidence: "effect", events: [index] };
    }),
  );
});
