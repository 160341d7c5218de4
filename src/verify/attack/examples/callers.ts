import { fieldOf, type SyntaxNode } from "../../../language/node.ts";
import { isTestFile } from "../../../task/test-files.ts";
import type { Target } from "../../target.ts";
import type { Sources } from "../sources.ts";
import { listDecorators, listStatements, readDefinedName, readForm } from "./syntax.ts";

/** The target, or a definition that seems to lead to it. Only names are compared, so running it is the real test. */
export interface Caller {
  file: string;
  /** With its class: `Store.read`. */
  name: string;
  /** The number of calls between it and the target. */
  distance: number;
  isProperty: boolean;
  node?: SyntaxNode;
}

export type Callers = Map<string, Caller>;

const MAX_DISTANCE = 4;
const MAX_FILES = 8;
const MAX_CALLERS = 15;

/** The target and its callers, by the word with which code calls each. */
export function findCallers(target: Target, sources: Sources): Callers {
  const isProperty = /^\s*(?:@[\w.]*property\b|get \w)/.test(target.source);
  const callers = new Map([[toWord(target.name), { file: target.file, name: target.name, distance: 0, isProperty }]]);
  const files = sortByNearness(
    sources.files.filter((file) => !isTestFile(file)),
    target.file,
  );
  for (let distance = 1; distance <= MAX_DISTANCE; distance++) {
    const words = [...callers].flatMap(([word, caller]) => (caller.distance === distance - 1 ? [word] : []));
    if (words.length === 0) break;
    const mention = matchWords(words);
    const found = files
      .filter((file) => mention.test(sources.read(file)))
      .slice(0, MAX_FILES)
      .flatMap((file) => listDefinitions(sources.parse(file)).map((each) => ({ ...each, file, distance })))
      .filter(({ name, node }) => !callers.has(toWord(name)) && mention.test(node.text()));
    for (const caller of found.slice(0, MAX_CALLERS)) callers.set(toWord(caller.name), caller);
  }
  return callers;
}

/** The functions, methods and constants at the top of a file. */
export function listDefinitions(
  block: SyntaxNode | undefined,
  prefix = "",
): { name: string; node: SyntaxNode; isProperty: boolean }[] {
  return listStatements(block).flatMap((node) => {
    const name = readDefinedName(node)?.replace(/^(?:module\.)?exports\./, "");
    if (!name || !/^[\w$]+$/.test(name)) return [];
    if (readForm(node) === "class") return listDefinitions(fieldOf(node, "body"), `${name}.`);
    const isProperty =
      node.child(0)?.text() === "get" || listDecorators(node).some((each) => each.text().endsWith("property"));
    return [{ name: prefix + name, node, isProperty }];
  });
}

export function matchWords(words: string[]): RegExp {
  return new RegExp(`(?<![\\w$])(?:${words.map((word) => word.replace(/\W/g, "\\$&")).join("|")})(?![\\w$])`);
}

/** Files in or near the folder of `near`, or named after it, come first. */
export function sortByNearness(files: string[], near: string): string[] {
  const parts = new Set(near.split(/[/._]/));
  const count = (file: string): number =>
    file === near ? 100 : new Set(file.split(/[/._]/).filter((part) => parts.has(part))).size;
  return files
    .map((file) => ({ file, shared: count(file) }))
    .sort((a, b) => b.shared - a.shared)
    .map(({ file }) => file);
}

/** A constructor is called by the name of its class. */
function toWord(name: string): string {
  return (
    name
      .replace(/\.(?:__init__|__post_init__|__new__|constructor)$/, "")
      .split(".")
      .at(-1) ?? name
  );
}
