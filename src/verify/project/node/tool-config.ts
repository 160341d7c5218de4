import { dirname, join } from "node:path";
import { parseJson } from "../../../input/json.ts";
import { kindOf, type MaybeNode, nodesOfKind, partsOf, type SyntaxNode } from "../../../language/node.ts";
import type { Parse } from "../../../language/syntax.ts";
import { isTestFile } from "../../../task/test-files.ts";
import { readTreeFile } from "../tree.ts";
import type { Alias, BrowserEnvironment, Scope } from "./settings.ts";

/** Test runners come first, because their settings are the ones meant for Node. */
export const TOOLS = ["vitest", "jest", "vite", "tsup", "tsdown", "esbuild", "rollup", "rolldown", "webpack", "rspack"];

const MOCK = /(?:^|[/._-])(?:[mM]ock|[sS]tub|[fF]ake)s?(?:$|[/._A-Z-])|[a-z](?:Mock|Stub|Fake)s?(?:$|[/.])/;

type Constant = { value: unknown } | null;

/** Reads the literals of a bundler's or a test runner's config, which is never run. */
export function readToolConfig(parse: Parse, tree: string, file: string): Scope {
  const text = readTreeFile(tree, file);
  const root = parse("TypeScript", file.endsWith(".json") ? `(${text})` : text);
  const folder = dirname(file);
  const pairs = nodesOfKind(root, ["pair"]);
  const listValues = (...keys: string[]): SyntaxNode[] =>
    pairs.filter((pair) => keys.includes(readKey(pair))).flatMap((pair) => follow(root, pair.field("value")) ?? []);
  const plugins = nodesOfKind(root, ["new_expression", "call_expression"])
    .filter((call) => /DefinePlugin$|^replace$/.test(partsOf(call)[0]?.text() ?? ""))
    .flatMap((call) => follow(root, partsOf(call.field("arguments"))[0]) ?? []);
  // Jest's globals are values, and the others' are the source text of values.
  const constants = [
    ...[...listValues("define"), ...plugins].flatMap(listPairs).map(([name, node]) => [name, readCode(root, node)]),
    ...(/jest[^/]*$|package\.json$/.test(file) ? listValues("globals") : [])
      .flatMap(listPairs)
      .map(([name, node]) => [name, readLiteral(root, node)]),
  ].filter(([name]) => /^(?:(?:process|import\.meta)\.env\.\w+|_*[A-Z][A-Z\d_]*|__\w+)$/.test(String(name)));
  return {
    folder,
    aliases: listValues("alias").flatMap((node) => listAliases(folder, node)),
    // The first definition is the general one: later ones belong to single projects or builds.
    constants: Object.fromEntries(constants.reverse()),
    browser: listValues("environment", "testEnvironment").map(readBrowser).find(Boolean),
  };
}

function listAliases(folder: string, node: SyntaxNode): Alias[] {
  const listed = partsOf(node).map((item) => Object.fromEntries(listPairs(item)));
  const entries = listed.map(({ find, replacement }) => [readString(find) ?? "", replacement] as const);
  return [...listPairs(node), ...entries].flatMap(([name, value]) => {
    const parts = value ? nodesOfKind(value, ["string_fragment"]).map((part) => part.text()) : [];
    const isPackage = kindOf(value) === "string" && !/^[./]/.test(parts[0] ?? "");
    if (name === "" || parts.length === 0 || isPackage) return [];
    // A sink that a mock stands in for would never be reached, and the target would pass.
    const written = join(...parts);
    if (MOCK.test(written) || [written, `${written}.js`, join(written, "index.js")].some(isTestFile)) return [];
    const [pattern, target] = [name.replace(/[/$]$/, ""), join(folder, ...parts)];
    return [
      { pattern, targets: [target] },
      { pattern: `${pattern}/*`, targets: [join(target, "*")] },
    ];
  });
}

function readBrowser(node: SyntaxNode): BrowserEnvironment | undefined {
  return (["jsdom", "happy-dom"] as const).find((name) => readString(node)?.includes(name));
}

function readCode(root: SyntaxNode, node: MaybeNode): Constant {
  const literal = readLiteral(root, node);
  if (typeof literal?.value !== "string") return literal;
  const value = parseJson(literal.value.replace(/^'([^'"]*)'$/, '"$1"'));
  return value === undefined ? null : { value };
}

function readLiteral(root: SyntaxNode, written: MaybeNode): Constant {
  const node = follow(root, written);
  if (node?.field("function")?.text() === "JSON.stringify") {
    const inner = partsOf(node.field("arguments"))[0];
    const literal = kindOf(follow(root, inner)) === "call_expression" ? null : readLiteral(root, inner);
    if (literal) return { value: JSON.stringify(literal.value) };
    return /\.version$/.test(inner?.text() ?? "") ? { value: '"0.0.0"' } : null;
  }
  const value = readString(node) ?? parseJson(node?.text() ?? "");
  return value === undefined ? null : { value };
}

/** The value of a name that the file declares, or else the node itself. */
function follow(root: SyntaxNode, node: MaybeNode): MaybeNode {
  if (kindOf(node) !== "identifier") return node;
  const declared = nodesOfKind(root, ["variable_declarator"]).find(
    (each) => each.field("name")?.text() === node?.text(),
  );
  return declared?.field("value") ?? node;
}

function listPairs(object: SyntaxNode): [string, MaybeNode][] {
  const pairs = partsOf(object).filter((part) => part.is("pair"));
  return pairs.map((pair) => [readKey(pair), pair.field("value")]);
}

function readKey(pair: SyntaxNode): string {
  return readString(pair.field("key")) ?? pair.field("key")?.text() ?? "";
}

function readString(node: MaybeNode): string | undefined {
  const isPlain = kindOf(node) === "string" || (kindOf(node) === "template_string" && !node?.text().includes("${"));
  return isPlain
    ? node
        ?.text()
        .slice(1, -1)
        .replace(/\\(["'`\\])/g, "$1")
    : undefined;
}
