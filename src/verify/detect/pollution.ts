import { detectorOf, excerpt } from "./detector.ts";
import { givenOf } from "./taint.ts";

/** The keys that lead from an object to what it shares with others. */
const GATEWAY = /__proto__|\bconstructor\b|\bprototype\b|__(?:class|globals|init|bases?|dict)__/;

export const pollution = detectorOf("prototype pollution", [915], (trace) =>
  trace.events.map((event, index) => {
    if (event.type !== "pollution") return undefined;
    const given = givenOf(trace).map(({ text }) => text);
    // A counter or a cache changes too, but under a name that the target chose.
    const isChosen = given.some((text) => text === event.key || text.split(/[^\w$-]+/).includes(event.key));
    if (!isChosen) return undefined;
    if (!given.some((text) => GATEWAY.test(text))) return /prototype/.test(event.object) ? "unsettled" : undefined;
    const reason = `The input set ${excerpt(event.key)} on ${event.object}, which was no argument.`;
    return { reason, evidence: "effect", events: [index] };
  }),
);
