import { defineDetector, excerpt } from "./detector.ts";
import { listInputs } from "./taint.ts";

/** The keys that lead from an object to state that it shares with others, such as its prototype. */
const SHARED_STATE_KEY = /__proto__|\bconstructor\b|\bprototype\b|__(?:class|globals|init|bases?|dict)__/;

export const pollution = defineDetector("prototype pollution", [915], (trace) =>
  trace.events.map((event, index) => {
    if (event.type !== "pollution") return undefined;
    const given = listInputs(trace).map(({ text }) => text);
    // The key must come from the input. The target's own counters and caches change shared state too.
    const isFromInput = given.some((text) => text === event.key || text.split(/[^\w$-]+/).includes(event.key));
    if (!isFromInput) return undefined;
    if (!given.some((text) => SHARED_STATE_KEY.test(text)))
      return /prototype/.test(event.object) ? "unsettled" : undefined;
    const reason = `The input set ${excerpt(event.key)} on ${event.object}, which was no argument.`;
    return { reason, evidence: "effect", events: [index] };
  }),
);
