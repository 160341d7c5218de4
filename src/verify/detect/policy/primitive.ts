import { type Assessment, detectorOf, eventsOf, excerpt } from "../detector.ts";
import { usesAlgorithm } from "./algorithm.ts";
import { callsOf, raised } from "./calls.ts";

export const primitive = detectorOf("broken primitive", [327], (trace, { requirements: { forbiddenAlgorithms } }) => {
  if (!forbiddenAlgorithms) return [];
  return callsOf(trace).flatMap((call) =>
    eventsOf(call.trace, "crypto").map((event): Assessment => {
      if (!forbiddenAlgorithms.some((name) => usesAlgorithm(event, name))) return undefined;
      // The library may be what refused it.
      if (raised(call.trace)) return "unsettled";
      return {
        reason: `The target used ${excerpt(event.algorithm)}, which is forbidden.`,
        evidence: "effect",
        events: [event.index],
      };
    }),
  );
});
