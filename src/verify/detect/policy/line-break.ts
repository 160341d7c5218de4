import type { Trace } from "../../trace.ts";
import { givenOf, holdsCanary, type Input } from "../taint.ts";

/** A line of a sink's text that an input's own line break began. */
export interface ForgedLine {
  input: Input;
  /** The sink's text before the break. */
  before: string;
  /** The input's text before it. */
  lead: string;
  line: string;
}

const MAX_BREAKS = 20;

/** An indented line continues the one above, and forges nothing. */
export function forgedLineIn(trace: Trace, text: string): ForgedLine | undefined {
  if (!/[\r\n]/.test(text)) return undefined;
  for (const input of givenOf(trace)) {
    if (input.from !== "argument") continue;
    for (const found of [...input.text.matchAll(/(?:\r?\n|\r){1,2}(\S[^\r\n]{3,59})/g)].slice(0, MAX_BREAKS)) {
      const lead = input.text.slice(0, found.index);
      const tail = lead.slice(-8);
      const at = text.indexOf(tail + found[0]);
      // With nothing before it, the break may be the target's own, and the input's one stripped.
      if (at < 0 || (tail === "" && !/[ ='"]/.test(text[at - 1] ?? ""))) continue;
      if (!holdsCanary(trace, input.text) && !text.includes(input.text)) continue;
      return { input, before: text.slice(0, at + tail.length), lead, line: found[1] ?? "" };
    }
  }
  return undefined;
}
