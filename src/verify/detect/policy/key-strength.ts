import { type Assessment, detectorOf, eventsOf, excerpt } from "../detector.ts";
import { usesAlgorithm } from "./algorithm.ts";
import { callsOf, raised } from "./calls.ts";

export const keyStrength = detectorOf("key strength", [326], (trace, { requirements: { minimumKeyBits } }) => {
  if (!minimumKeyBits) return [];
  return callsOf(trace).flatMap((call) =>
    eventsOf(call.trace, "crypto").map((event): Assessment => {
      const { algorithm, bits, index } = event;
      const missed = Object.entries(minimumKeyBits).find(
        ([name, least]) => bits !== undefined && bits < least && usesAlgorithm(event, name),
      );
      if (!missed) return undefined;
      // The library may be what refused it.
      if (raised(call.trace)) return "unsettled";
      const reason = `The target used a key of ${bits} bits for ${excerpt(algorithm)}, under the minimum of ${missed[1]}.`;
      return { reason, evidence: "effect", events: [index] };
    }),
  );
});
