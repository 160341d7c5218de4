import { posix } from "node:path";
import { fieldOf, type MaybeNode, partsOf, type SyntaxNode } from "../../../language/node.ts";
import { listFoldersAbove } from "../../project/tree.ts";
import type { Sources } from "../sources.ts";
import { enter, evaluate, lookUp } from "./evaluate.ts";
import { FIXTURES } from "./library.ts";
import { openModule } from "./scope.ts";
import { listDecorators, listStatements, readDefinedName, readForm } from "./syntax.ts";
import { addStep, fromData, listItems, type Reading, type Scope, UNKNOWN, type Value } from "./value.ts";

const BUDGET = 1500;
const MAX_BASES = 4;
const SET_UP = ["setUpClass", "setUpTestData", "setUp", "setup_method"];

/** The functions that a test runner would call: those named `test…`, and those passed to `test` or `it`. */
export function listTests(block: MaybeNode): SyntaxNode[] {
  return listStatements(block).flatMap((node) => {
    if (readForm(node) === "class") return listTests(fieldOf(node, "body"));
    if (readForm(node) === "function") return readDefinedName(node)?.startsWith("test") ? [node] : [];
    const tests = findCallbacks(node, /^(?:test|it)\b/);
    return [
      ...tests,
      ...findCallbacks(node, /^(?:describe|suite|context)\b/).flatMap((each) => listTests(fieldOf(each, "body"))),
    ];
  });
}

/** Reads a test, after whatever its runner would do first. */
export function readTest(test: SyntaxNode, file: string, sources: Sources): Reading {
  const reading = startReading(sources);
  let scope = openModule(file, reading);
  const suites = test.ancestors().filter((node) => readForm(node) === "function");
  for (const suite of [undefined, ...suites.toReversed()]) {
    if (suite) scope = { file, block: fieldOf(suite, "body"), variables: new Map(), outer: scope };
    for (const hook of listStatements(scope.block).flatMap((node) => findCallbacks(node, /^before(?:Each|All)?$/)))
      enter(hook, scope, reading, () => UNKNOWN);
  }
  const given = new Map([...FIXTURES, ...readFirstRows(test, scope, reading)]);
  const testClass = test.ancestors().find((node) => readForm(node) === "class");
  if (testClass) given.set("self", setUp(testClass, scope, { is: "members", members: new Map() }, reading, 0));
  const supply = (name: string): Value => {
    const known = given.get(name);
    if (known) return known;
    given.set(name, UNKNOWN);
    const fixture = findFixture(name, file, reading);
    if (fixture) given.set(name, enter(fixture.node, fixture.scope, reading, supply));
    return given.get(name) ?? UNKNOWN;
  };
  enter(test, scope, reading, supply);
  return reading;
}

/** Reads a function of the project. Its own parameters are made from their annotations. */
export function readCaller(definition: SyntaxNode, file: string, sources: Sources): Reading {
  const reading = startReading(sources);
  const node = readForm(definition) === "function" ? definition : fieldOf(definition, "value", "right");
  const scope = openModule(file, reading);
  if (!node || readForm(node) !== "function") {
    evaluate(node, scope, reading);
    return reading;
  }
  const owner = node.ancestors().find((outer) => readForm(outer) === "class");
  enter(node, scope, reading, (name, _, written) => {
    const type = name === "self" && owner ? readDefinedName(owner) : written;
    if (type === "str" || type === "string") return fromData("sample");
    if (type === "int" || type === "number") return fromData(1);
    return type && sources.language === "python"
      ? addStep(reading, { $instance: { type: `${file}::${type}` } })
      : UNKNOWN;
  });
  // The rest of what a caller does is its own work, and not preparation for the call.
  for (const step of reading.steps) step.isStatement = false;
  return reading;
}

function startReading(sources: Sources): Reading {
  return { sources, steps: [], sites: [], modules: new Map(), budget: BUDGET, depth: 0 };
}

function findCallbacks(node: SyntaxNode, callee: RegExp): SyntaxNode[] {
  if (readForm(node) !== "call" || !callee.test(fieldOf(node, "function")?.text() ?? "")) return [];
  return partsOf(fieldOf(node, "arguments")).filter((part) => readForm(part) === "function");
}

/** The first row of each `pytest.mark.parametrize`. */
function readFirstRows(test: SyntaxNode, scope: Scope, reading: Reading): [string, Value][] {
  return listDecorators(test).flatMap((decorator) => {
    if (!fieldOf(decorator, "function")?.text().endsWith("parametrize")) return [];
    const [written, rows] = partsOf(fieldOf(decorator, "arguments"));
    const names = written?.text().match(/\w+/g) ?? [];
    const first = evaluate(readForm(rows) === "list" ? partsOf(rows)[0] : undefined, scope, reading);
    const row = first.is === "unknown" ? (listItems(evaluate(rows, scope, reading))[0] ?? UNKNOWN) : first;
    const values = names.length > 1 ? listItems(row) : [row];
    return names.map((name, index): [string, Value] => [name, values[index] ?? UNKNOWN]);
  });
}

function findFixture(name: string, file: string, reading: Reading): Extract<Value, { is: "helper" }> | undefined {
  const shared = listFoldersAbove(file).map((folder) => posix.join(folder, "conftest.py"));
  for (const each of [file, ...shared.filter((path) => reading.sources.files.includes(path))]) {
    const found = lookUp(name, openModule(each, reading), reading);
    if (found.is === "helper" && listDecorators(found.node).some((node) => node.text().includes("fixture")))
      return found;
  }
  return undefined;
}

/** Gives `self` the members of a test class and its bases, and reads their set-up methods. */
function setUp(
  definition: SyntaxNode,
  scope: Scope,
  self: Extract<Value, { is: "members" }>,
  reading: Reading,
  depth: number,
): Value {
  for (const written of depth < MAX_BASES ? partsOf(fieldOf(definition, "superclasses")) : []) {
    const base = evaluate(written, scope, reading);
    if (base.is === "helper") setUp(base.node, base.scope, self, reading, depth + 1);
  }
  const members = listStatements(fieldOf(definition, "body"));
  for (const node of members) {
    const name = readDefinedName(node);
    if (name) self.members.set(name, evaluate(fieldOf(node, "right") ?? node, scope, reading));
  }
  for (const node of members.filter((each) => SET_UP.includes(readDefinedName(each) ?? "")))
    enter(node, scope, reading, () => self);
  return self;
}
