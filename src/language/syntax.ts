import { InputError, messageOf } from "../input/error.ts";
import { grammarOf, LANGUAGES, languageOf } from "./index.ts";
import type { Code } from "./language.ts";
import { hasKind, nodesOfKind, type SyntaxNode } from "./node.ts";

/** `grammar` is a name from a language's `extensions`. */
export type Parse = (grammar: string, text: string) => SyntaxNode;

let loading: Promise<Parse> | undefined;

/** The parser is native code, so only the commands that need it load it. */
export function loadParser(): Promise<Parse> {
  loading ??= importParser();
  return loading;
}

/** Nothing if the file is in no known language, or has a syntax error. */
export function parseFile(parse: Parse, path: string, text: string): Code | undefined {
  const [language, grammar] = [languageOf(path), grammarOf(path)];
  if (!language || !grammar) return undefined;
  const code = { language, grammar, text, root: parse(grammar, text) };
  return hasSyntaxError(code) ? undefined : code;
}

export function hasSyntaxError({ root, language: { grammarGaps = [] } }: Pick<Code, "root" | "language">): boolean {
  return nodesOfKind(root, ["ERROR"]).some((error) => !error.ancestors().some((outer) => hasKind(outer, grammarGaps)));
}

/** Stricter than `parseFile`: it also refuses text that the parser mended, by supplying a bracket or an empty block. */
export function isWellFormed(parse: Parse, path: string, text: string): boolean {
  const root = parseFile(parse, path, text)?.root;
  return root?.findAll({ rule: { regex: "^$" } }).every((empty) => empty.id() === root.id()) ?? false;
}

async function importParser(): Promise<Parse> {
  try {
    const [napi, grammars] = await Promise.all([
      import("@ast-grep/napi"),
      Promise.all(LANGUAGES.map((language) => language.loadGrammars?.())),
    ]);
    // A process can register grammars only once, so they all go in together.
    napi.registerDynamicLanguage(Object.assign({}, ...grammars));
    return (grammar, text) => napi.parse(grammar, text).root();
  } catch (error) {
    const cause = `the parser (ast-grep) did not load on ${process.platform}-${process.arch}: ${messageOf(error)}`;
    throw new InputError(`${cause}\nInstall overclaim again, with its optional dependencies.`);
  }
}
