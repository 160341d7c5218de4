import type { Trace } from "../../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { usesAlgorithm } from "./algorithm.ts";
import { raised, splitCalls } from "./calls.ts";

const BROKEN_CIPHERS = ["des", "desx", "3des", "rc2", "rc4", "blowfish", "cast", "cast5", "idea", "ecb"];

export const primitive = defineDetector(
  "broken primitive",
  [327],
  (trace, { requirements: { forbiddenAlgorithms } }) => {
    if (!forbiddenAlgorithms) return findBrokenCiphers(trace);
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

/** Decrypting is left alone, since old data can be read in no other way. */
function findBrokenCiphers(trace: Trace): Assessment[] {
  return targetEvents(trace, "encrypt").map(({ algorithm, index }) => {
    if (!BROKEN_CIPHERS.some((name) => usesAlgorithm({ use: "cipher", algorithm }, name))) return undefined;
    const reason = `The target encrypted with ${excerpt(algorithm)}, which is a broken cipher or mode.`;
    return { reason, evidence: "effect", events: [index] };
  });
}
