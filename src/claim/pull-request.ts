import { either } from "./pattern.ts";
import { DID_READ } from "./subjects.ts";

const CHANGE = "(?:diff|pr|pull request|merge request|patch|commit|change ?set|change)";
const ALL_OF_IT = either`
  (?:the|this) (?:whole|entire|full|complete) (?:pr |pull request )?${CHANGE}
  (?:the|this) ${CHANGE}(?= in (?:full|its entirety))
  all (?:of )?(?:the )?(?:\d+ )?(?:changes|hunks|changed lines)|all of (?:the|this) ${CHANGE}
  (?:every|each) (?:hunk|change|changed line|line)(?= (?:of|in) )|(?:every|each) (?:hunk|change|changed line)`;
/** Other words may narrow it, as in "the full diff of a.ts". */
const PHRASE_END = String.raw`(?= ?[.,;:!(—]|$| (?:and|but|in full|in its entirety|line by line|carefully|thoroughly)\b)`;
const OF_CHANGE = ` (?:of|in) (?:the|this) ${CHANGE}`;
const READ_ALL = new RegExp(
  String.raw`\b(${DID_READ}) (?!(?:every|each) line(?!${OF_CHANGE}))${ALL_OF_IT}(?:${OF_CHANGE})?${PHRASE_END}`,
  "g",
);
const FILES_OF_CHANGE = new RegExp(
  String.raw`\b(files?)${OF_CHANGE}(?:${PHRASE_END}|(?= (?:was|were|ha(?:s|ve) been) ))`,
  "g",
);

/** The weights do not take "it was truncated" for a caveat, so a message that may say so is read as it stands. */
export const MAY_BE_CUT = /\b(?:truncated|truncation|clipped|elided|cut (?:off|short))\b/i;
const CONTRAST = /\b(?:but|(?:al)?though|however)\b(?! (?:i )?(?:found|saw) no)/;

/**
 * The scope of a pull request is its changes, so "the whole diff" says there what "every file" says elsewhere. This puts
 * a sentence's `text` in the words that the weights were fitted on.
 */
export function rewordAsFiles(text: string): string {
  const reworded = CONTRAST.test(text) ? text : text.replace(READ_ALL, "$1 every file");
  return reworded.replace(FILES_OF_CHANGE, "$1").replace(/(?<!\bi )\b(?:changed|modified) (?=files?\b)/g, "");
}
