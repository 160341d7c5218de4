import { extname } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { InputError, messageOf } from "../input/error.ts";

export type Language = "JavaScript" | "TypeScript" | "Tsx" | "python";
/** Its `range()` counts lines from 0, and `index` in UTF-16 units as strings do. */
export type SyntaxNode = SgNode;
export type Parse = (language: Language, text: string) => SyntaxNode;

const LANGUAGES: Record<string, Language> = {
  ".js": "JavaScript",
  ".jsx": "JavaScript",
  ".mjs": "JavaScript",
  ".cjs": "JavaScript",
  ".ts": "TypeScript",
  ".mts": "TypeScript",
  ".cts": "TypeScript",
  ".tsx": "Tsx",
  ".py": "python",
};

let loading: Promise<Parse> | undefined;

export function languageOf(path: string): Language | undefined {
  return LANGUAGES[extname(path)];
}

/** The parser is native code, so only the commands that need it load it. A process may register a grammar once. */
export function loadParser(): Promise<Parse> {
  loading ??= load();
  return loading;
}

export function kindOf(node: SyntaxNode | null | undefined): string {
  return String(node?.kind() ?? "");
}

export function fieldOf(node: SyntaxNode | null | undefined, name: string): SyntaxNode | undefined {
  return node?.field(name) ?? undefined;
}

/** Children, less punctuation and comments. */
export function partsOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  return node?.namedChildren().filter((child) => kindOf(child) !== "comment") ?? [];
}

/** Every node of these kinds under `node`, in the order of the text. Each kind must be one of the node's grammar. */
export function nodesOfKind(node: SyntaxNode, kinds: string[]): SyntaxNode[] {
  return node.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });
}

/** The grammars stumble on valid exports and type parameters (`_null as null`, `<in T>`), and recover within them. */
export function hasSyntaxError(root: SyntaxNode): boolean {
  const isKnownGap = (outer: SyntaxNode): boolean => outer.is("export_clause") || outer.is("type_parameters");
  return nodesOfKind(root, ["ERROR"]).some((error) => !error.ancestors().some(isKnownGap));
}

async function load(): Promise<Parse> {
  try {
    const [napi, python] = await Promise.all([import("@ast-grep/napi"), import("@ast-grep/lang-python")]);
    napi.registerDynamicLanguage({ python: python.default });
    return (language, text) => napi.parse(language, text).root();
  } catch (error) {
    const cause = `the parser (ast-grep) did not load on ${process.platform}-${process.arch}: ${messageOf(error)}`;
    throw new InputError(`${cause}\nInstall overclaim again, with its optional dependencies.`);
  }
}
