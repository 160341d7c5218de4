import type { CorpusIndex } from "./corpus.ts";

/** With more kinds of names than this, the pattern would cost more than it saves. */
const MAX_ENDINGS = 300;
/** An installed package's file is not listed, and an escape or an accent may be rewritten before a name is looked up. */
const UNLISTED = String.raw`node_modules/|\\|[^\0-\x7f]`;

const hints = new WeakMap<CorpusIndex, RegExp>();

/**
 * A pattern that is found in any text that names a file of the workspace: an extension, or a name that has none. Most
 * lines of output name no file, and this rules them out without looking up each word.
 */
export function getPathHint(index: CorpusIndex): RegExp {
  let hint = hints.get(index);
  if (!hint) {
    const endings = new Set([...index.byName.keys()].map((name) => name.slice(Math.max(0, name.lastIndexOf(".")))));
    const escaped = [...endings].map((ending) => ending.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    hint = endings.size > MAX_ENDINGS ? /^/ : new RegExp([UNLISTED, ...escaped].join("|"));
    hints.set(index, hint);
  }
  return hint;
}
