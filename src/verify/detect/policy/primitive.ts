import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { usesAlgorithm } from "./algorithm.ts";
import { raised, splitCalls } from "./calls.ts";

export const primitive = defineDetector(
  "broken primitive",
  [327],
  (trace, { requirements: { forbiddenAlgorithms } }) => {
    if (!forbiddenAlgorithms) return [];
    return splitCalls(trace).flatMap((call) =>
      targetEvents(call.trace, "crypto").map((event): Assessment => {
        if (!forbiddenAlgorithms.some((name) => usesAlgorithm(event, name))) return undefined;
        // The exception may be the library refusing the algorithm, which then was never used.
        if (raised(call.trace)) return "unsettled";
        return {
          reason: `The target used ${excerpt(event.algorithm)}, which is forbidden.`,
          evidence: "effect",
          events: [event.index],
        };
      }),
    );
  },
);
