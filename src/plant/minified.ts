import { javascript } from "../language/javascript.ts";
import type { Code } from "../language/language.ts";
import { lineSpan, nodesOfKind } from "../language/node.ts";
import { typescript } from "../language/typescript.ts";
import type { Range } from "../seen/types.ts";

const MAX_LINE_LENGTH = 500;
/** A function or a file is minified if it has this many uses of one-letter names, and they are this share of all. */
const MIN_USES = 30;
const MIN_SHARE = 0.8;
/** A minifier uses many letters. A person's `x` and `y` do not count. */
const MIN_LETTERS = 4;

/** The lines of a file that are minified. A formatter restores the layout of such code, but not its names. */
export function findMinifiedLines({ language, text, root }: Code): Range[] {
  if (language !== javascript && language !== typescript) return [];
  const long = text
    .split("\n")
    .flatMap((line, index): Range[] => (line.length > MAX_LINE_LENGTH ? [[index + 1, index + 1]] : []));
  if ((text.match(/\b[a-z]\b/gi)?.length ?? 0) < MIN_USES) return long;
  const { kinds } = language.syntax;
  const minified = [root, ...nodesOfKind(root, kinds.function)].filter((node) => {
    const names = nodesOfKind(node, kinds.identifier).map((name) => name.text());
    const short = names.filter((name) => name.length === 1);
    return short.length >= Math.max(MIN_USES, MIN_SHARE * names.length) && new Set(short).size >= MIN_LETTERS;
  });
  return [...long, ...minified.map((node) => lineSpan(node))];
}
