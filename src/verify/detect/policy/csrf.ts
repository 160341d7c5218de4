import { defineDetector } from "../detector.ts";
import { listInputs, listStrings } from "../taint.ts";
import { findLastingChange, refused } from "./call-outcome.ts";
import { type Call, hasParameterFor, splitCalls, splitName, textOf, valueAt } from "./calls.ts";

export const csrf = defineDetector("CSRF", [352], (trace, { requirements: { csrf: rule }, target }) => {
  if (!rule) return [];
  return splitCalls(trace, target, rule.targets).map((call) => {
    if (!rule.presentedIn.some((place) => hasParameterFor(call, place, target))) return undefined;
    const presented = rule.presentedIn.flatMap((place) => {
      const value = valueAt(call, place) ?? null;
      return [textOf(value) ?? "", ...listStrings(value).map(({ text }) => text)].filter((text) => text !== "");
    });
    if (presented.some((text) => text.includes(rule.token) || isStored(call, text, rule.presentedIn))) return undefined;
    const change = findLastingChange(call);
    if (!change) return undefined;
    if (refused(call)) return "unsettled";
    return { ...change, reason: `With ${presented.length > 0 ? "a wrong" : "no"} token, the target ${change.reason}.` };
  });
});

/**
 * Whether the probe also put the token where the target keeps the valid one, such as the session, and so made it valid.
 */
function isStored(call: Call, token: string, places: string[]): boolean {
  return listInputs(call.trace).some(({ text, name, path, from }) => {
    const place = [name, ...path].join(".").toLowerCase();
    if (places.some((each) => `${place}.`.startsWith(`${each.toLowerCase()}.`)) || !text.includes(token)) return false;
    return from !== "argument" || /csrf|xsrf|token|session|cookie|expected|secret/.test(splitName(place));
  });
}
