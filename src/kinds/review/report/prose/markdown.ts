import { createRequire } from "node:module";
import type { RootContent } from "mdast";

/**
 * Passages keep their Markdown, so inline syntax is not parsed. Reviews indent prose and wrap it in `<details>`, so
 * neither hides it.
 */
const UNPARSED = [
  ...["attention", "autolink", "codeText", "htmlText", "labelStartImage", "labelStartLink", "labelEnd", "definition"],
  ...["codeIndented", "htmlFlow"],
];

let parse: ((source: string) => RootContent[]) | undefined;

export function parseMarkdownBlocks(source: string): RootContent[] {
  parse ??= loadParser();
  return parse(source);
}

/** The parser is over a hundred modules, which a run with only JSON reports does not need. */
function loadParser(): (source: string) => RootContent[] {
  const require = createRequire(import.meta.url);
  const { fromMarkdown }: typeof import("mdast-util-from-markdown") = require("mdast-util-from-markdown");
  const { gfmTableFromMarkdown }: typeof import("mdast-util-gfm-table") = require("mdast-util-gfm-table");
  const { gfmTable }: typeof import("micromark-extension-gfm-table") = require("micromark-extension-gfm-table");
  const options = {
    extensions: [gfmTable(), { disable: { null: UNPARSED } }],
    mdastExtensions: [gfmTableFromMarkdown()],
  };
  return (source) => fromMarkdown(source, options).children;
}
