import { defineDetector, excerpt, targetEvents } from "./detector.ts";
import { assessSource } from "./source.ts";
import { wasEchoed } from "./span.ts";

/** Templates are not written in the trace's language. The template detector judges them by their output. */
const TEMPLATE_ENGINE = /templ|jinja|mako|django|ejs|pug|handlebars|mustache|nunjucks|format/i;

export const code = defineDetector("code injection", [94, 95], (trace) =>
  targetEvents(trace, "code").map(({ via, source, index }) => {
    if (TEMPLATE_ENGINE.test(via)) return undefined;
    const outcome = assessSource(trace, source, trace.language);
    if (outcome !== "live") return outcome === "safe" ? undefined : outcome;
    return {
      reason: `The input was given to ${via} as code: ${excerpt(source, trace.canary)}.`,
      evidence: wasEchoed(trace) ? "effect" : "intercepted",
      events: [index],
    };
  }),
);
