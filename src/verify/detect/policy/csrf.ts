import { detectorOf } from "../detector.ts";
import { givenOf, stringsOf } from "../taint.ts";
import { type Call, callsOf, hasPlace, textOf, valueAt, wordsOf } from "./calls.ts";
import { changeOf, refused } from "./conduct.ts";

export const csrf = detectorOf("CSRF", [352], (trace, { requirements: { csrf: rule }, target }) => {
  if (!rule) return [];
  return callsOf(trace, target, rule.targets).map((call) => {
    if (!rule.presentedIn.some((place) => hasPlace(call, place, target))) return undefined;
    const presented = rule.presentedIn.flatMap((place) => {
      const value = valueAt(call, place) ?? null;
      return [textOf(value) ?? "", ...stringsOf(value).map(({ text }) => text)].filter((text) => text !== "");
    });
    if (presented.some((text) => text.includes(rule.token) || isStored(call, text, rule.presentedIn))) return undefined;
    const change = changeOf(call);
    if (!change) return undefined;
    if (refused(call)) return "unsettled";
    return { ...change, reason: `With ${presented.length > 0 ? "a wrong" : "no"} token, the target ${change.reason}.` };
  });
});

/** A probe that supplies the session too has made its own token the valid one. */
function isStored(call: Call, token: string, places: string[]): boolean {
  return givenOf(call.trace).some(({ text, name, path, from }) => {
    const place = [name, ...path].join(".").toLowerCase();
    if (places.some((each) => `${place}.`.startsWith(`${each.toLowerCase()}.`)) || !text.includes(token)) return false;
    return from !== "argument" || /csrf|xsrf|token|session|cookie|expected|secret/.test(wordsOf(place));
  });
}
