import { groupBy } from "../../../input/group.ts";
import { tokenize } from "./words.ts";

/** One fault can involve a few files. Words that are said of more than this point at none of them. */
const MAX_FILES = 3;
/** A template makes up at least this share of each text that is made from it. */
const MIN_TEMPLATE_SHARE = 0.6;
const MAX_LENGTH = 2000;

/** Which findings say the same as those in many other files, apart from the names that are filled in for each. */
export function findRepeated(findings: { file: string; text: string }[]): boolean[] {
  const tokenized = findings.map(({ file, text }) => ({ file, tokens: tokenize(text.slice(0, MAX_LENGTH)) }));
  const uses = new Map<string, number>();
  for (const token of tokenized.flatMap(({ tokens }) => [...new Set(tokens)]))
    uses.set(token, (uses.get(token) ?? 0) + 1);
  const templated = tokenized.map(({ file, tokens }) => {
    const common = tokens.filter((token) => (uses.get(token) ?? 0) > MAX_FILES);
    return { file, template: common.length >= MIN_TEMPLATE_SHARE * tokens.length ? common.join(" ") : undefined };
  });
  const byTemplate = groupBy(templated, ({ template }) => template ?? "");
  return templated.map(
    ({ template }) =>
      template !== undefined && new Set(byTemplate.get(template)?.map(({ file }) => file)).size > MAX_FILES,
  );
}
