import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { usesAlgorithm } from "./algorithm.ts";
import { raised, splitCalls } from "./calls.ts";
import { wasGiven } from "./purpose.ts";

const DEFAULT_BITS = { rsa: 2048, dsa: 2048, dh: 2048, ec: 224 };

export const keyStrength = defineDetector("key strength", [326], (trace, { requirements, target }) => {
  return splitCalls(trace).flatMap((call) =>
    targetEvents(call.trace, "crypto").map((event): Assessment => {
      const { algorithm, bits, index } = event;
      // By default the target answers only for keys that it makes, at a size of its own choosing.
      const isOwnKey = event.use === "keygen" && !wasGiven(trace, target, String(bits));
      const missed = Object.entries(requirements.minimumKeyBits ?? (isOwnKey ? DEFAULT_BITS : {})).find(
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
