import { detectorOf, eventsOf, excerpt } from "./detector.ts";
import { readSource } from "./source.ts";
import { wasEchoed } from "./span.ts";

/** A template is not in the trace's language, and is judged by what it puts out. */
const TEMPLATE_ENGINE = /templ|jinja|mako|django|ejs|pug|handlebars|mustache|nunjucks|format/i;

export const code = detectorOf("code injection", [94, 95], (trace) =>
  eventsOf(trace, "code").map(({ via, source, index }) => {
    if (TEMPLATE_ENGINE.test(via)) return undefined;
    const reading = readSource(trace, source, trace.language);
    if (reading !== "live") return reading === "safe" ? undefined : reading;
    return {
      reason: `The input was given to ${via} as code: ${excerpt(source, trace.canary)}.`,
      evidence: wasEchoed(trace) ? "effect" : "intercepted",
      events: [index],
    };
  }),
);
