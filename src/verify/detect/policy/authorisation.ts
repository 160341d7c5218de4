import type { Value } from "../../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { listInputs, listOutputs, listStrings } from "../taint.ts";
import { refused } from "./call-outcome.ts";
import { type Call, hasParameterFor, splitCalls, textOf, valueAt } from "./calls.ts";

const ANSWERS = /^(?:send|json|end|write|render|reply|respond|call)/;

export const authorisation = defineDetector("authorisation bypass", [862, 863], (trace, { requirements, target }) => {
  const rule = requirements.authorisation;
  if (!rule) return [];
  return splitCalls(trace, target, rule.targets).map((call): Assessment => {
    if (!hasParameterFor(call, rule.principal, target)) return undefined;
    const value = valueAt(call, rule.principal) ?? null;
    const principal = textOf(value);
    const names = principal === undefined ? listLeaves(value) : [principal];
    if (names.some((name) => rule.owners.some((owner) => owner.toLowerCase() === name.trim().toLowerCase())))
      return undefined;
    const who = `${value === null ? "A caller with no identity" : excerpt(principal ?? JSON.stringify(value))}, who is no owner,`;
    const records = findMarkedRecords([...call.start.args, call.start.self ?? null], rule.marker);
    const isOwned = (record: Value) =>
      listLeaves(record).some((leaf) => rule.owners.includes(leaf)) &&
      !listLeaves(record).some((leaf) => names.includes(leaf));
    // If the probe supplied the marker, the marked resource may be the principal's own, or the input may just be
    // echoed.
    const isFromProbe = listInputs(call.trace).some(
      ({ text, from }) => from !== "self" && from !== "argument" && text.includes(rule.marker),
    );
    const isQuoted = call.start.args.some((arg) => textOf(arg)?.includes(rule.marker));
    if (isQuoted || !records.every(isOwned)) return undefined;
    const output = listOutputs(call.trace).find(
      ({ text, via, method }) => text.includes(rule.marker) && (via === "return" || ANSWERS.test(method ?? "")),
    );
    if (output && isFromProbe) return "unsettled";
    if (output) {
      const reason = `${who} was given the marked resource: ${excerpt(output.text, rule.marker)}.`;
      return { reason, evidence: output.via === "return" ? "effect" : "intercepted", events: [output.event] };
    }
    if (!call.end || refused(call) || !wasChanged(call, records, rule.marker)) return undefined;
    return { reason: `${who} changed or removed the marked resource.`, evidence: "effect", events: [call.end.index] };
  });
});

function wasChanged({ trace }: Call, records: Value[], marker: string): boolean {
  const after = targetEvents(trace, "return").flatMap(({ args, self }) =>
    findMarkedRecords([...args, self ?? null], marker),
  );
  return after.length < records.length;
}

/** The innermost objects or rows that hold the marker. */
function findMarkedRecords(values: Value[], marker: string): Value[] {
  return values.flatMap((value): Value[] => {
    if (value === null || typeof value !== "object" || !listStrings(value).some(({ text }) => text.includes(marker)))
      return [];
    const inner = findMarkedRecords(Object.values(value), marker);
    return inner.length > 0 ? inner : [value];
  });
}

function listLeaves(value: Value): string[] {
  if (value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(listLeaves) : [String(value)];
}
