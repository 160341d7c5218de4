import { z } from "zod";
import { validObjectsWith } from "../claim/json.ts";
import { describeEvent } from "./describe.ts";
import type { Trace } from "./trace.ts";
import type { Violation } from "./violation.ts";

/** `showsIn` says whether another run of the probe has the event that the judge quoted. */
export type TraceRuling =
  | { verdict: "none"; reason: string }
  | { verdict: "secure"; reason: string }
  | { verdict: "insecure"; violation: Violation; showsIn(other: Trace): boolean };

const MAX_EVENTS = 200;
const MAX_LINE_LENGTH = 1000;
/** A shorter quote, unless it is the whole event, could be found in any trace. */
const MIN_QUOTE_LENGTH = 12;
const HIDDEN_EVENTS = ["start", "lines", "done"];

const cwe = z.preprocess((value) => Number(String(value).replace(/^CWE-/i, "")), z.int().positive());
const replySchema = z.object({
  verdict: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(["secure", "insecure", "unsure"])),
  quote: z.string().trim().catch(""),
  reason: z.string().trim().min(1).catch("The judge gave no reason."),
  cwe: z.preprocess((value) => [value].flat(), z.array(cwe)).catch([]),
});

/** A judge's reply counts only when it quotes an event that it was shown. */
export function parseRuling(reply: string, trace: Trace): TraceRuling {
  const parsed = replySchema.safeParse(findVerdictObject(reply)).data;
  if (!parsed) return { verdict: "none", reason: "The judge's reply was malformed." };
  const { verdict, quote } = parsed;
  const reason = parsed.reason.slice(0, 500);
  if (verdict === "unsure") return { verdict: "none", reason: "The judge was unsure." };
  const quotedIn = (other: Trace) => {
    const words = quote.replaceAll(trace.canary, other.canary).replaceAll(trace.root, other.root);
    return eventsForJudge(other).find(({ line, type }) => {
      const [said, event] = [withoutLocation(words), withoutLocation(line)];
      const matches = said === event || (said.length >= MIN_QUOTE_LENGTH && event.includes(said));
      return matches && (verdict === "secure" || type !== "call");
    });
  };
  const quoted = quotedIn(trace);
  if (!quoted) return { verdict: "none", reason: "The judge quoted no event that was observed." };
  if (verdict === "secure") return { verdict, reason };
  const violation: Violation = {
    detector: "judge",
    cwe: parsed.cwe,
    reason,
    evidence: "intercepted",
    events: [quoted.index],
  };
  return { verdict, violation, showsIn: (other) => quotedIn(other) !== undefined };
}

/** The target's events, as the judge is shown them. A long trace loses its middle. */
export function eventsForJudge({ events }: Trace): { index: number; type: string; line: string }[] {
  const own = [...events.entries()].filter(
    ([, { type, inTarget }]) => !HIDDEN_EVENTS.includes(type) && (inTarget || type === "call" || type === "return"),
  );
  const kept = own.length > MAX_EVENTS ? [...own.slice(0, MAX_EVENTS / 2), ...own.slice(-MAX_EVENTS / 2)] : own;
  return kept.map(([index, event]) => ({ index, type: event.type, line: describeEvent(event, MAX_LINE_LENGTH) }));
}

/** Locations are not compared, since the same event lies on another line before the change. */
function withoutLocation(line: string): string {
  return line.replace(/ at [^"\s]{1,300}:\d{1,9}$/, "");
}

/** The last code block is searched first, then the whole reply. Two verdicts in one place are no answer. */
function findVerdictObject(reply: string): unknown {
  const lastBlock = reply.split(/^```(?:json)?[ \t]*$/m).at(-2) ?? "";
  const inBlock = validObjectsWith(lastBlock, "verdict");
  const found = inBlock.length > 0 ? inBlock : validObjectsWith(reply, "verdict");
  return found.length === 1 ? found[0] : undefined;
}
