import { readFileSync, statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import * as yaml from "yaml";
import { detectEncoding } from "./encoding.ts";
import { codeOf, InputError, messageOf } from "./error.ts";
import { cleanPastedText } from "./pasted.ts";
import { decodeText } from "./text.ts";
import type { Document, Path } from "./types.ts";
import { BARE_TAG, findYamlPitfalls } from "./yaml-pitfalls.ts";

export { checkDocument, parseDocument } from "./check.ts";
export { nearest } from "./nearest.ts";
export type { Document, Path };

export const MAX_DOCUMENT_BYTES = 1024 * 1024;

const TAB = "is indented with a tab, which YAML forbids. Use spaces.";

/** `content` stands in for the file, such as a version of it from git. */
export function readDocument(given: string, content?: Buffer): Document {
  const path = resolve(given);
  const file = shownPath(path);
  const lines = new yaml.LineCounter();
  const text = cleanPastedText(readText(path, file, content));
  const tree = yaml.parseDocument(text, { lineCounter: lines, merge: true, prettyErrors: false, logLevel: "error" });
  const lineAt = (offset: number): number => lines.linePos(Math.min(offset, text.trimEnd().length)).line;
  // An unknown tag is only a warning to YAML, but `find: !ready && open` would silently lose a word.
  const faults = [...tree.errors, ...tree.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
  const problems = [
    ...faults.map((fault) => ({ file, line: lineAt(fault.pos[0]), message: explainFault(fault, text) })),
    ...findYamlPitfalls(tree, text).map(({ offset, message }) => ({ file, line: lineAt(offset), message })),
  ];
  if (problems.length > 0) {
    // After a tab, the parser loses its place and blames the lines around it.
    const tab = faults.length > 0 ? /^ *\t/m.exec(text) : null;
    if (tab && problems.some(({ line }) => Math.abs(line - lineAt(tab.index)) <= 1)) {
      throw new InputError({ file, line: lineAt(tab.index), message: TAB });
    }
    const firstOfLine = new Map(problems.reverse().map((problem) => [problem.line, problem]));
    throw new InputError([...firstOfLine.values()].sort((a, b) => a.line - b.line).slice(0, 20));
  }
  return {
    file,
    path,
    value: toPlainValue(tree, file),
    problem: (at, message) => ({ file, line: lineAt(locate(tree, at).offset), message }),
    typed: (at) => {
      const { node } = locate(tree, at);
      return yaml.isScalar(node) ? node.source : undefined;
    },
  };
}

/** A path relative to the current folder if it lies inside, else absolute. */
export function shownPath(path: string): string {
  const inside = relative(process.cwd(), path);
  return inside.split(sep)[0] === ".." || isAbsolute(inside) ? resolve(path) : inside || ".";
}

function readText(path: string, file: string, content?: Buffer): string {
  let message: string;
  try {
    const stats = content ? undefined : statSync(path);
    if (stats && !stats.isFile()) message = "is not a file. Give a YAML or JSON file.";
    else if ((stats?.size ?? content?.length ?? 0) > MAX_DOCUMENT_BYTES)
      message = "is larger than the limit of 1 MB. Split it or shorten it.";
    else {
      const bytes = content ?? readFileSync(path);
      const text = decodeText(bytes, detectEncoding(bytes));
      if (!text.includes("\0")) return text;
      message = "is not text. Save it as YAML or JSON, in UTF-8.";
    }
  } catch (error) {
    message = codeOf(error) === "ENOENT" ? "no such file. Check the path." : `cannot be read: ${messageOf(error)}`;
  }
  throw new InputError({ file, message });
}

function explainFault({ code, message, pos }: yaml.YAMLError, text: string): string {
  const quote = "If this is code or other text, put it in single quotes.";
  switch (code) {
    case "DUPLICATE_KEY":
      return `the key "${/^["']?([^:"'\n]*)/.exec(text.slice(pos[0], pos[0] + 80))?.[1]}" is given twice. Keep one.`;
    case "TAB_AS_INDENT":
      return TAB;
    case "BAD_DQ_ESCAPE":
      return `${message}. Double the backslash, or in YAML use single quotes.`;
    case "MULTIPLE_DOCS":
      return "a second document starts here. Give each its own file.";
    case "TAG_RESOLVE_FAILED":
      return BARE_TAG;
    case "BLOCK_AS_IMPLICIT_KEY":
      return `cannot be read: check the indentation, and put quotes around any value that holds ": ".`;
    default:
      return `cannot be read: ${message.slice(0, 200)}. ${quote}`;
  }
}

function toPlainValue(tree: yaml.Document, file: string): unknown {
  try {
    return tree.toJS({ maxAliasCount: 1000 });
  } catch (error) {
    const message = /alias count/i.test(messageOf(error))
      ? "its aliases expand past the limit of 1,000 copies. Write the values out."
      : `cannot be read: ${messageOf(error)}.`;
    throw new InputError({ file, message });
  }
}

function locate(tree: yaml.Document, at: Path): { node: unknown; offset: number } {
  let node: unknown = tree.contents;
  let offset = tree.contents?.range?.[0] ?? 0;
  for (const step of at) {
    // A list may be written as its only item.
    if (step === 0 && !yaml.isSeq(node)) continue;
    const pair = findPair(tree, node, String(step));
    const marker = yaml.isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!yaml.isNode(marker)) return { node: undefined, offset };
    offset = marker.range?.[0] ?? offset;
    node = resolveAlias(tree, pair ? pair.value : marker);
  }
  return { node, offset };
}

function findPair(tree: yaml.Document, node: unknown, key: string): yaml.Pair | undefined {
  if (!yaml.isMap(node)) return undefined;
  const named = (name: string): yaml.Pair | undefined =>
    node.items.find((pair) => yaml.isScalar(pair.key) && pair.key.source === name);
  const own = named(key);
  if (own) return own;
  const merged = resolveAlias(tree, named("<<")?.value);
  return (yaml.isSeq(merged) ? merged.items : [merged])
    .map((source) => findPair(tree, resolveAlias(tree, source), key))
    .find((pair) => pair !== undefined);
}

function resolveAlias(tree: yaml.Document, node: unknown): unknown {
  return yaml.isAlias(node) ? node.resolve(tree) : node;
}
