import { counted, shellWord } from "../input/words.ts";
import type { Cluster } from "../stats/rate.ts";
import { percent } from "./phrases.ts";

/** How a reader starts overclaim on one output folder. */
export interface CommandContext {
  program: string;
  out: string;
}

/** For stored files, whose bytes may not depend on where the folder lies or on how overclaim was started. */
export const DEFAULT_CONTEXT: CommandContext = { program: "overclaim", out: "out" };

export const NEAR_MEANING = "A near is a finding at a defect's place that the rules can neither credit nor rule out.";

export function settleCommands({ program, out }: CommandContext): [triage: string, judge: string] {
  const dir = out === DEFAULT_CONTEXT.out ? "" : ` ${shellWord(out)}`;
  return [`${program} triage${dir}`, `${program} score${dir} --judge AGENT`];
}

/** `mark` sets a command off from the words around it. */
export function settleSentence(context = DEFAULT_CONTEXT, mark = (command: string) => `"${command}"`): string {
  const [triage, judge] = settleCommands(context).map(mark);
  return `Settle nears yourself with ${triage}, or ask a model with ${judge}.`;
}

/** "up to 56% with 2 nears", or nothing if there is none. It is not written as a range, which would read as an interval. */
export function upperText(rate: Cluster, upper: Cluster): string | undefined {
  const nears = upper.count - rate.count;
  return nears > 0 ? `up to ${percent(upper.count / upper.of)} with ${counted(nears, "near")}` : undefined;
}
