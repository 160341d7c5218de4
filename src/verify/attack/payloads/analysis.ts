import { posix } from "node:path";
import { grammarOf } from "../../../language/index.ts";
import { fieldOf, nodesOfKind, type SyntaxNode } from "../../../language/node.ts";
import { loadParser } from "../../../language/syntax.ts";
import type { Requirements } from "../../requirements.ts";
import type { Parameter, Target } from "../../target.ts";
import { markConstants } from "./constants.ts";
import { followFactory, followFunction, type Walk } from "./data-flow.ts";
import { applyDeclaredType, type DeclaredTypes, readDeclaredTypes } from "./declared-types.ts";
import { DIALECTS, type Dialect } from "./dialect.ts";
import type { Imported } from "./imports.ts";
import { flowOf, newShape, type Shape } from "./shape.ts";

/** What reading a target's source shows about it, from which payloads are chosen. */
export interface TargetAnalysis {
  target: Target;
  requirements: Requirements;
  isPython: boolean;
  /** The target, the helpers that it calls, and the constants that those name. */
  source: string;
  fileSource: string;
  /** One for each parameter. */
  shapes: Shape[];
  constructorShapes: Shape[];
  isRecursive: boolean;
  /** The shapes are those of an HTTP request's inputs, which an outsider chooses. */
  isRequest?: boolean;
  /** The value of each variable and field of the target's file and its imports, by its last name. */
  values: Map<string, SyntaxNode>;
  /** The types that those files declare. */
  types: DeclaredTypes;
}

export async function analyseTarget(
  target: Target,
  fileSource: string,
  requirements: Requirements,
  imported: Imported[] = [],
): Promise<TargetAnalysis> {
  const dialect = DIALECTS[target.language];
  const parse = await loadParser();
  const root = parse(grammarOf(target.file) ?? "JavaScript", fileSource);
  const modules = imported.map(({ file, source }) => parse(grammarOf(file) ?? "JavaScript", source));
  const definitionsIn = (node: SyntaxNode) => nodesOfKind(node, dialect.functions);
  const definitions = definitionsIn(root);
  const functions = new Map([...modules.flatMap(definitionsIn), ...definitions].map((node) => [nameOf(node), node]));
  const moduleNames = new Set(imported.map(({ file }) => posix.parse(file).name));
  const reached = new Set([target.source]);
  const walk: Walk = {
    functions,
    moduleNames,
    reached,
    stack: [],
    isRecursive: false,
    state: new Map(),
    steps: 0,
    line: 0,
  };
  const candidates = definitions.filter((node) => {
    const { start, end } = node.range();
    return start.line + 1 >= target.lines[0] && end.line + 1 <= target.lines[1];
  });
  const definition = candidates.find((node) => nameOf(node) === target.name.split(".").at(-1)) ?? candidates[0];
  const [shapes, constructorShapes] = [
    target.parameters.map(initialShape),
    (target.constructorParameters ?? []).map(initialShape),
  ];
  const owner = definition?.ancestors().find((node) => /^(?:block|class_body)$/.test(String(node.kind())));
  const classConstructor = owner?.children().find((node) => /^(?:__init__|constructor)$/.test(nameOf(node)));
  if (target.form === "method" && classConstructor) {
    reached.add(classConstructor.text());
    followFunction(walk, classConstructor, constructorShapes.map(flowOf));
  } else for (const shape of constructorShapes) walk.state.set(shape.name, flowOf(shape));
  walk.stack.push(target.name.split(".").at(-1) ?? "");
  const factory = definition?.ancestors().find((node) => dialect.factories.includes(String(node.kind())));
  const closure =
    factory && !classConstructor ? followFactory(walk, factory, constructorShapes.map(flowOf)) : undefined;
  walk.line = target.lines[0];
  if (definition) followFunction(walk, definition, shapes.map(flowOf), closure);
  if (definition) markConstants(target, root, definition, shapes);
  const types = readDeclaredTypes([...modules, root], target);
  for (const shape of [...shapes, ...constructorShapes]) applyDeclaredType(shape, types);
  const source = [root, ...modules].reduce((code, each) => withConstants(code, each, dialect), [...reached].join("\n"));
  return {
    target,
    requirements,
    isPython: target.language === "python",
    source,
    fileSource,
    shapes,
    constructorShapes,
    isRecursive: walk.isRecursive,
    values: new Map([...modules, root].flatMap((module) => listValues(module, dialect))),
    types,
  };
}

function initialShape(parameter: Parameter): Shape {
  const shape = { ...newShape(parameter.name), type: parameter.type, default: parameter.default };
  if (parameter.kind === "rest") shape.traits.add("list");
  if (parameter.kind === "keywords") shape.traits.add("mapping");
  return shape;
}

function nameOf(definition: SyntaxNode): string {
  return (fieldOf(definition, "name") ?? fieldOf(definition.parent(), "name", "key"))?.text() ?? "";
}

export function listValues(root: SyntaxNode, dialect: Dialect): [string, SyntaxNode][] {
  const pairs = nodesOfKind(root, dialect.assignments).flatMap((node): [string, SyntaxNode][] => {
    const [name, value] = [fieldOf(node, "left", "name"), fieldOf(node, "right", "value")];
    return name && value ? [[name.text().split(".").at(-1) ?? "", value]] : [];
  });
  // In a map the last entry stays, and a name's first value is the one that defines it.
  return pairs.reverse();
}

/** Appends to `code` the top-level constants of `root` that it uses. */
function withConstants(code: string, root: SyntaxNode, dialect: Dialect): string {
  const constants = nodesOfKind(root, dialect.assignments).filter(
    (node) =>
      !/function/.test(String(fieldOf(node, "value")?.kind())) &&
      !/^(?:await )?(?:require|import)\(/.test(fieldOf(node, "value")?.text() ?? "") &&
      !node.ancestors().some((outer) => /function|method/.test(String(outer.kind()))),
  );
  // A constant can use only earlier ones, so one backward pass finds all that are used indirectly.
  const words = new Set(code.match(/\w+/g));
  const named = constants.reverse().filter((node) => {
    if (!words.has(fieldOf(node, "left", "name")?.text() ?? "")) return false;
    for (const word of node.text().match(/\w+/g) ?? []) words.add(word);
    return true;
  });
  return [code, ...named.map((node) => node.text())].join("\n");
}
