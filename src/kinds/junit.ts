import { terminalText } from "../input/inert.ts";

export const MAX_JUNIT_TEXT = 4000;
const MAX_LISTED = 50;

/** An attempt as a test case. It passes if it has no mark. */
export interface JunitResult {
  mark?: JunitMark;
  output?: string;
}

export interface JunitMark {
  tag: "failure" | "error" | "skipped";
  type: string;
  message: string;
  proof?: string;
}

/** `answers` names what the agent should not have seen. */
export function sawKeyMark(answers = "the answer key"): JunitMark {
  return { tag: "failure", type: "saw-key", message: `The transcript shows ${answers}.` };
}

/** The lines of a list in a mark's proof. Nothing for no items. */
export function proofList(heading: string, items: string[]): string[] {
  const more = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more, in score.json`] : [];
  const lines = [...items.slice(0, MAX_LISTED), ...more].map((item) => `  ${terminalText(item)}`);
  return items.length > 0 ? [heading, ...lines] : [];
}
