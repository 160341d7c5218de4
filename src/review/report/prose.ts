import type { Paths } from "../paths.ts";
import { envelopeOf, locationOf, rangesOf } from "./location.ts";
import type { Finding } from "./shape.ts";

const MAX_PASSAGE = 4000;
const BREAK = /\n(?=[ \t]{0,8}(?:\r?\n|\|)|(?:[-*•]|\d{1,3}[.)]|#{1,6}) )/;
const NAME = /[\p{L}\p{N}_@./\\-]+(?:(?::|#L)\d+(?:[-–]L?\d+)?)?/gu;
const LINES = /\b(?:lines? |L)(\d+(?: ?(?:[-–]|to) ?L?\d+)?)/i;
const FAULT =
  /\b(?:bug|defect|flaw|fault|vulnerab|inject|leak|race|overflow|crash|wrong|incorrect|invalid|missing|never|not\b|no\b|cannot|fail|ignor|unsafe|insecure|unchecked|instead|without|off.by.one|allow|lets\b|expos|bypass|invert|swap|skips|drops|twice|should|hard.?coded|broken|exceed|stale|swallow)|n['’]t\b/i;
const NO_FAULT =
  /\b(?:no|without|n['’]t find any) (?:\w+ )?(?:issues?|bugs?|problems?|defects?|findings?|concerns?)\b|\b(?:looks?|is|are|seems?) (?:fine|good|correct|clean|sound)\b|(?:\bnot|n['’]t|\bnever) (?:\w+ )?(?:review|read|open)(?:ed)?\b/gi;
const COVERAGE_LIST = /^\W{0,8}(?:files )?(?:not )?(?:read|reviewed|skipped|opened)\W{0,3}:/i;

/** The findings of a report in words: each passage that names a file and asserts a fault. */
export function findingsInProse(message: string, paths: Paths): Finding[] {
  return message.split(BREAK).flatMap((whole) => {
    const passage = whole.trim().slice(0, MAX_PASSAGE);
    if (COVERAGE_LIST.test(passage)) return [];
    const places = (passage.match(NAME) ?? [])
      .map((token) => token.replace(/\.{1,3}$/, ""))
      .filter((token) => /[./:]/.test(token))
      .map(locationOf)
      .filter(({ name }) => paths.files(name).length === 1);
    const place = places.find(({ lines }) => lines.length > 0) ?? places[0];
    if (!place) return [];
    const [lines] = envelopeOf(place.lines.length > 0 ? place.lines : rangesOf(LINES.exec(passage)?.[1]));
    const rest = passage.replace(NO_FAULT, "");
    // Citing a line is itself an assertion, unless the passage clears it.
    const asserts = FAULT.test(rest) || (lines !== undefined && rest === passage);
    return asserts ? [{ file: place.name, lines, description: passage }] : [];
  });
}
