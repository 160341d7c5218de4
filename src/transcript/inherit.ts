import type { LogEvent } from "./event.ts";
import { attachmentCall } from "./tools/describe.ts";

/**
 * What a fork keeps of the history that it took over: all the evidence, and none of the turns. Their requests, claims
 * and usage belong to the session in which they were made, which may be audited too.
 */
export function keepEvidence(events: LogEvent[]): LogEvent[] {
  return events.flatMap((event): LogEvent[] => {
    if (event.type === "usage") return [];
    if (event.type !== "message") return [event];
    if (event.role === "agent") return [];
    const { actor, text, time } = event;
    const id = `inherited-${time ?? ""}`;
    return [attachmentCall(actor, id, undefined, time), { type: "result", actor, id, text, isError: false, time }];
  });
}
