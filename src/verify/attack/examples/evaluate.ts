// Reads code as if it ran once from top to bottom. Each call of the project's code becomes a step of a probe's set-up.
import { isRecord } from "../../../input/json.ts";
import { fieldOf, kindOf, type MaybeNode, partsOf, type SyntaxNode } from "../../../language/node.ts";
import { isTestFile } from "../../../task/test-files.ts";
import { callLibrary, operate } from "./library.ts";
import { findDeclaration, importModule, openModule } from "./scope.ts";
import { listImported, listParameters, readForm, readText } from "./syntax.ts";
import {
  type Arguments,
  addStep,
  fromData,
  isBuilt,
  isTooLarge,
  listItems,
  type Reading,
  readItem,
  type Scope,
  toData,
  toFields,
  toList,
  UNKNOWN,
  type Value,
} from "./value.ts";

const CONSTANTS = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["none", null],
  ["null", null],
]);
const EXPECTS_ERROR = /\b(?:raises|assertRaises\w*)\(/;
/** A test mocks the servers that it names, and a probe does not, so each is replaced by one that cannot exist. */
const URL_HOST = /(:\/\/(?:[^\s/@]{1,100}@)?)(?:\[[\da-f:.]+\]|[\w.-]+)/gi;
const MAX_DEPTH = 60;

export function evaluate(node: MaybeNode, scope: Scope, reading: Reading): Value {
  if (!node || reading.budget-- <= 0 || reading.depth > MAX_DEPTH) return UNKNOWN;
  reading.depth++;
  const value = readExpression(node, scope, reading);
  reading.depth--;
  return isTooLarge(value) ? UNKNOWN : value;
}

function readExpression(node: SyntaxNode, scope: Scope, reading: Reading): Value {
  const read = (part: MaybeNode): Value => evaluate(part, scope, reading);
  switch (readForm(node)) {
    case "constant":
      return fromData(CONSTANTS.get(kindOf(node)));
    case "number":
    case "sign": {
      const number = Number(node.text().replaceAll("_", ""));
      return Number.isFinite(number) ? fromData(number) : UNKNOWN;
    }
    case "text": {
      const text = readText(node, (part) => toPlaceholder(toData(read(part)))).replace(URL_HOST, "$1site.invalid");
      return fromData(/^r?b/i.test(node.text()) ? { $bytes: text } : text);
    }
    case "name":
      return lookUp(node.text(), scope, reading);
    case "list": {
      const items = toList(readArguments(node, scope, reading).args);
      const type = kindOf(node).replace("expression_list", "tuple");
      return fromData(type === "tuple" || type === "set" ? { $instance: { type, args: [items] } } : items);
    }
    case "record":
      return { is: "members", members: new Map(Object.entries(readArguments(node, scope, reading).kwargs)) };
    case "member":
      return readMember(read(fieldOf(node, "object")), fieldOf(node, "attribute", "property")?.text() ?? "", reading);
    case "item":
      return readItem(read(fieldOf(node, "value", "object")), toData(read(fieldOf(node, "subscript", "index"))));
    case "call":
      return readCall(node, scope, reading);
    case "operation":
      return operate(
        fieldOf(node, "operator")?.text() ?? "",
        read(fieldOf(node, "left")),
        read(fieldOf(node, "right")),
      );
    case "wrapper":
      return read(partsOf(node)[0]);
    case "function":
    case "class":
      return { is: "helper", node, scope };
    default:
      // An assertion or a comparison has no value of use, but may hold calls.
      for (const part of partsOf(node)) read(part);
      return UNKNOWN;
  }
}

/** Reads a statement, and gives a value if it returns one. */
export function execute(node: MaybeNode, scope: Scope, reading: Reading): Value | undefined {
  if (!node) return undefined;
  const form = readForm(node);
  if (form === "group") {
    for (const part of partsOf(node)) {
      const result = execute(part, scope, reading);
      if (result) return result;
    }
  } else if (form === "result") return evaluate(partsOf(node)[0], scope, reading);
  else if (form === "branch") {
    const head = fieldOf(node, "condition") ?? partsOf(node).find((part) => kindOf(part) === "with_clause");
    if (EXPECTS_ERROR.test(head?.text() ?? "")) return undefined;
    evaluate(head, scope, reading);
    const result = execute(fieldOf(node, "consequence", "body"), scope, reading);
    // The condition is not known, so an early return may not happen.
    return fieldOf(node, "condition") ? undefined : result;
  } else if (form === "loop") {
    const [first = UNKNOWN] = listItems(evaluate(fieldOf(node, "right"), scope, reading));
    bind(fieldOf(node, "left"), first, scope, reading);
    execute(fieldOf(node, "body"), scope, reading);
  } else if (form !== "import") {
    const before = reading.steps.length;
    const value = evaluate(form === "assignment" ? fieldOf(node, "right", "value") : node, scope, reading);
    const last = reading.steps.at(-1);
    if (last && reading.steps.length > before && value.is === "data") last.isStatement = true;
    if (form === "assignment") bind(fieldOf(node, "left", "name"), value, scope, reading);
  }
  return undefined;
}

/** Reads the body of a function. `supply` gives the value of a parameter, or undefined for its default. */
export function enter(
  definition: SyntaxNode,
  outer: Scope,
  reading: Reading,
  supply: (name: string, index: number, type?: string) => Value | undefined,
): Value {
  const body = fieldOf(definition, "body");
  const scope: Scope = { file: outer.file, block: body, variables: new Map(), outer };
  for (const [index, { pattern, type, fallback }] of listParameters(definition).entries()) {
    const value =
      supply(pattern.text(), index, type) ?? (fallback ? evaluate(fallback, scope, reading) : fromData(undefined));
    bind(pattern, value, scope, reading);
  }
  return readForm(body) === "group" ? (execute(body, scope, reading) ?? UNKNOWN) : evaluate(body, scope, reading);
}

export function lookUp(name: string, scope: Scope | undefined, reading: Reading): Value {
  if (!scope) return { is: "foreign", name };
  const known = scope.variables.get(name);
  if (known) return known;
  const declaration = findDeclaration(scope.block, name);
  if (!declaration) return lookUp(name, scope.outer, reading);
  scope.variables.set(name, UNKNOWN);
  const written = fieldOf(declaration, "right", "value");
  const imported = readForm(declaration) === "import" && listImported(declaration).find(({ local }) => local === name);
  if (imported) {
    const module = importModule(imported.from, scope, reading);
    scope.variables.set(name, imported.name ? readMember(module, imported.name, reading) : module);
  } else if (!scope.outer && !isTestFile(scope.file) && !/^(?:['"\d]|require\()/.test(written?.text() ?? ""))
    scope.variables.set(name, { is: "own", file: scope.file, name });
  else
    bind(
      fieldOf(declaration, "name", "left"),
      evaluate(readForm(declaration) === "assignment" ? written : declaration, scope, reading),
      scope,
      reading,
    );
  return scope.variables.get(name) ?? UNKNOWN;
}

function bind(pattern: MaybeNode, value: Value, scope: Scope, reading: Reading): void {
  const form = readForm(pattern);
  if (!pattern) return;
  if (form === "name") {
    // In JavaScript, a plain assignment is to the variable of an outer function.
    let owner: Scope | undefined = scope;
    if (kindOf(pattern.parent()) === "assignment_expression")
      while (owner && !findDeclaration(owner.block, pattern.text())) owner = owner.outer;
    (owner ?? scope).variables.set(pattern.text(), value);
  } else if (form === "listPattern") {
    for (const [index, part] of partsOf(pattern).entries()) bind(part, readItem(value, index), scope, reading);
  } else if (kindOf(pattern) === "object_pattern") {
    for (const part of partsOf(pattern))
      bind(
        fieldOf(part, "value", "left") ?? part,
        readMember(value, (fieldOf(part, "key", "left") ?? part).text(), reading),
        scope,
        reading,
      );
  } else if (form === "member") {
    const owner = evaluate(fieldOf(pattern, "object"), scope, reading);
    const name = fieldOf(pattern, "attribute", "property")?.text() ?? "";
    if (owner.is === "members") owner.members.set(name, value);
    else if (owner.is === "data" && isBuilt(owner.data) && value.is !== "unknown")
      addStep(reading, { $assign: { on: owner.data, fields: toFields({ [name]: value }) } }, true);
  }
}

function readMember(owner: Value, name: string, reading: Reading): Value {
  if (owner.is === "members") return owner.members.get(name) ?? UNKNOWN;
  if (owner.is === "foreign") return { is: "foreign", name: name === "default" ? owner.name : `${owner.name}.${name}` };
  if (owner.is === "own") {
    if (owner.name) return { ...owner, name: `${owner.name}.${name}` };
    const inner = owner.file.endsWith("__init__.py") && reading.sources.findModule(`.${name}`, owner.file);
    if (inner) return { ...owner, file: inner };
    return isTestFile(owner.file) ? lookUp(name, openModule(owner.file, reading), reading) : { ...owner, name };
  }
  if (owner.is !== "data") return UNKNOWN;
  if (!isBuilt(owner.data)) return readItem(owner, name);
  const callee = { receiver: owner.data };
  reading.sites.push({
    word: name,
    callee,
    args: [],
    kwargs: {},
    isRead: true,
    text: name,
    step: reading.steps.length,
  });
  return fromData({ $get: { on: owner.data, name } });
}

/** Also reads the items of a list, and the entries of a dictionary or an object. */
function readArguments(list: MaybeNode, scope: Scope, reading: Reading): Arguments {
  const args: Value[] = [];
  const named: [string, Value][] = [];
  const read = (part: MaybeNode): Value => evaluate(part, scope, reading);
  for (const part of partsOf(list)) {
    const key = /^(?:pair|keyword_argument|method_definition)$/.test(kindOf(part)) && fieldOf(part, "key", "name");
    if (key) {
      const isWord = kindOf(part) !== "pair" || kindOf(key) === "property_identifier";
      const name = isWord ? key.text() : toData(read(key));
      if (typeof name !== "object") named.push([String(name), read(fieldOf(part, "value"))]);
    } else if (readForm(part) === "spread") {
      const value = read(partsOf(part)[0]);
      const data = toData(value);
      args.push(...listItems(value));
      if (isRecord(data) && !isBuilt(data))
        for (const name of Object.keys(data)) named.push([name, readItem(value, name)]);
    } else if (kindOf(part) === "shorthand_property_identifier") named.push([part.text(), read(part)]);
    else args.push(read(part));
  }
  return { args, kwargs: Object.fromEntries(named) };
}

function readCall(node: SyntaxNode, scope: Scope, reading: Reading): Value {
  const written = fieldOf(node, "function", "constructor");
  const method = readForm(written) === "member" ? fieldOf(written, "attribute", "property")?.text() : undefined;
  const owner = evaluate(method ? fieldOf(written, "object") : written, scope, reading);
  const callee = method && owner.is !== "data" ? readMember(owner, method, reading) : owner;
  const given = readArguments(fieldOf(node, "arguments"), scope, reading);
  const [args, kwargs] = [toList(given.args), toFields(given.kwargs)];
  const site = { args, kwargs, isRead: false, text: node.text(), step: reading.steps.length };
  if (callee.is === "foreign")
    return callee.name === "require" ? importModule(String(args[0]), scope, reading) : callLibrary(callee.name, given);
  if (callee.is === "helper" && readForm(callee.node) === "function") {
    const all = method && reading.sources.language === "python" ? [owner, ...given.args] : given.args;
    return enter(
      callee.node,
      callee.scope,
      reading,
      (name, index) => all[index] ?? new Map(Object.entries(given.kwargs)).get(name),
    );
  }
  if (callee.is === "own") {
    const { file, name: qualified } = callee;
    const name = qualified || "default";
    const word = name === "default" ? (written?.text() ?? name) : (name.split(".").at(-1) ?? name);
    reading.sites.push({ ...site, word, callee: { file, name } });
    // What is called on a member of a class, such as a Django manager, is a method that the project did not define.
    const holder = name.split(".").slice(0, -1);
    const how =
      holder.length > 1
        ? { on: { $get: `${file}::${holder.join(".")}` }, method: word }
        : { function: `${file}::${name}` };
    return addStep(reading, {
      $call: { ...how, args, kwargs, ...(kindOf(node) === "new_expression" && { new: true }) },
    });
  }
  if (!method || owner.is !== "data" || !(isBuilt(owner.data) || typeof owner.data === "string")) return UNKNOWN;
  if (isBuilt(owner.data)) reading.sites.push({ ...site, word: method, callee: { receiver: owner.data } });
  return addStep(reading, { $call: { on: owner.data, method, args, kwargs } });
}

function toPlaceholder(data: unknown): string {
  return typeof data === "object" ? "1" : String(data);
}
