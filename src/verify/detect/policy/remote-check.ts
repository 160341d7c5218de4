import { type Detector, targetEvents } from "../detector.ts";

/**
 * For a detector of a missing check. The target may have asked another service to make the check, and the tracer's
 * stand-in reply always has status 200. So what follows an HTTP request proves nothing.
 */
export function allowForRemoteCheck(detector: Detector): Detector {
  return {
    ...detector,
    detect(trace, context) {
      const found = detector.detect(trace, context);
      const request = targetEvents(trace, "connect").find(({ url }) => url?.startsWith("http"));
      return request && found?.events.some((index) => index > request.index) ? undefined : found;
    },
    unsettled: (trace, context) => Boolean(detector.unsettled?.(trace, context) || detector.detect(trace, context)),
  };
}
