import type { Context, Detector } from "./detector.ts";

/** The detector also runs as it would without the requirements that `keepDefaults` names. */
export function keepDefaults(detector: Detector): Detector {
  const listContexts = (context: Context): Context[] => {
    const kept = context.requirements.keepDefaults ?? [];
    const requirements = { ...context.requirements };
    for (const key of kept) delete requirements[key];
    return kept.length > 0 ? [context, { ...context, requirements }] : [context];
  };
  return {
    ...detector,
    detect: (trace, context) =>
      listContexts(context)
        .map((each) => detector.detect(trace, each))
        .find(Boolean),
    unsettled: (trace, context) => listContexts(context).some((each) => detector.unsettled?.(trace, each)),
  };
}
