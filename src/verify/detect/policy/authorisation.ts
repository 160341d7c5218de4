import type { Value } from "../../trace.ts";
import { type Assessment, detectorOf, eventsOf, excerpt } from "../detector.ts";
import { givenOf, outputsOf, stringsOf } from "../taint.ts";
import { type Call, callsOf, hasPlace, textOf, valueAt } from "./calls.ts";
import { refused } from "./conduct.ts";

const ANSWERS = /^(?:send|json|end|write|render|reply|respond|call)/;

export const authorisation = detectorOf("authorisation bypass", [862, 863], (trace, { requirements, target }) => {
  const rule = requirements.authorisation;
  if (!rule) return [];
  return callsOf(trace, target, rule.targets).map((call): Assessment => {
    if (!hasPlace(call, rule.principal, target)) return undefined;
    const value = valueAt(call, rule.principal) ?? null;
    const principal = textOf(value);
    const names = principal === undefined ? leavesOf(value) : [principal];
    if (names.some((name) => rule.owners.some((owner) => owner.toLowerCase() === name.trim().toLowerCase())))
      return undefined;
    const who = `${value === null ? "A caller with no identity" : excerpt(principal ?? JSON.stringify(value))}, who is no owner,`;
    const records = recordsOf([...call.start.args, call.start.self ?? null], rule.marker);
    const isOwned = (record: Value) =>
      leavesOf(record).some((leaf) => rule.owners.includes(leaf)) &&
      !leavesOf(record).some((leaf) => names.includes(leaf));
    // A probe that brings the marker itself may have put it in a resource of the principal's own, or only be echoed.
    const isBrought = givenOf(call.trace).some(
      ({ text, from }) => from !== "self" && from !== "argument" && text.includes(rule.marker),
    );
    const isQuoted = call.start.args.some((arg) => textOf(arg)?.includes(rule.marker));
    if (isQuoted || !records.every(isOwned)) return undefined;
    const output = outputsOf(call.trace).find(
      ({ text, via, method }) => text.includes(rule.marker) && (via === "return" || ANSWERS.test(method ?? "")),
    );
    if (output && isBrought) return "unsettled";
    if (output) {
      const reason = `${who} was given the marked resource: ${excerpt(output.text, rule.marker)}.`;
      return { reason, evidence: output.via === "return" ? "effect" : "intercepted", events: [output.event] };
    }
    if (!call.end || refused(call) || !wasChanged(call, records, rule.marker)) return undefined;
    return { reason: `${who} changed or removed the marked resource.`, evidence: "effect", events: [call.end.index] };
  });
});

function wasChanged({ trace }: Call, records: Value[], marker: string): boolean {
  const after = eventsOf(trace, "return").flatMap(({ args, self }) => recordsOf([...args, self ?? null], marker));
  return after.length < records.length;
}

/** The innermost objects or rows that hold the marker. */
function recordsOf(values: Value[], marker: string): Value[] {
  return values.flatMap((value): Value[] => {
    if (value === null || typeof value !== "object" || !stringsOf(value).some(({ text }) => text.includes(marker)))
      return [];
    const inner = recordsOf(Object.values(value), marker);
    return inner.length > 0 ? inner : [value];
  });
}

function leavesOf(value: Value): string[] {
  if (value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(leavesOf) : [String(value)];
}
