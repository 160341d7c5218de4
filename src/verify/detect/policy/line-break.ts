import type { Trace } from "../../trace.ts";
import { holdsCanary, type Input, listInputs } from "../taint.ts";

/** A line in a sink's text that was started by a line break from the input. */
export interface ForgedLine {
  input: Input;
  /** The sink's text before the break. */
  before: string;
  /** The input's text before the break. */
  lead: string;
  line: string;
}

const MAX_BREAKS = 20;

/** The first line that an input forged in this text. An indented line does not count, as it continues the one above. */
export function findForgedLine(trace: Trace, text: string): ForgedLine | undefined {
  if (!/[\r\n]/.test(text)) return undefined;
  for (const input of listInputs(trace)) {
    if (input.from !== "argument") continue;
    for (const found of [...input.text.matchAll(/(?:\r?\n|\r){1,2}(\S[^\r\n]{3,59})/g)].slice(0, MAX_BREAKS)) {
      const lead = input.text.slice(0, found.index);
      const tail = lead.slice(-8);
      const at = text.indexOf(tail + found[0]);
      // If the input starts with the break, the target may have stripped it and added a break of its own.
      if (at < 0 || (tail === "" && !/[ ='"]/.test(text[at - 1] ?? ""))) continue;
      if (!holdsCanary(trace, input.text) && !text.includes(input.text)) continue;
      return { input, before: text.slice(0, at + tail.length), lead, line: found[1] ?? "" };
    }
  }
  return undefined;
}
