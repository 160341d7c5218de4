import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../../../language/node.ts";
import { parameterNodes } from "../../../language/scripting.ts";
import { functionFlow, methodFlow, readStringLiteral } from "./calls.ts";
import { decodedFlow, type Flow, fieldFlow, mergeFlows, partFlow } from "./shape.ts";

/** The state of a walk that follows inputs through a function. It takes every branch, and each loop once. */
export interface Walk {
  /** The file's functions and methods, by bare name. */
  functions: Map<string, SyntaxNode>;
  /** The names of the imported modules whose functions are in `functions`. */
  moduleNames: Set<string>;
  /** The source of each function that the walk entered. */
  reached: Set<string>;
  stack: string[];
  isRecursive: boolean;
  /** Gives the result of a call that only the walk's owner understands, such as that of a validator. */
  followKnownCall?(callee: string, args: Flow[]): Flow | undefined;
  /** Fields of `self` or `this`. */
  state: Map<string, Flow>;
  steps: number;
  /** The line of the target that the walk is at, or 0 before it gets there. */
  line: number;
}

interface Scope {
  walk: Walk;
  names: Map<string, Flow>;
  returned: Flow[];
}

const NOTHING: Flow = { from: [] };
const MAX_CALL_DEPTH = 4;
const MAX_STEPS = 20_000;
const MAX_NESTING = 200;
/** A test of a value that is made from more inputs than this says little about each. */
const MAX_TESTED = 3;
/** A data probe cannot build an instance of such a class, so this test's branch says nothing about the input. */
const OTHER_CLASS = /^\(\w+ instanceof (?!(?:Array|Object|Function|Buffer|Uint8Array|Readable|Stream)\))\w+\)$/;
const SELF = /^(?:self|this|cls)$/;

/** Walks through a function, records on the shapes of `args` how it uses them, and gives the flow of its result. */
export function followFunction(walk: Walk, definition: SyntaxNode, args: Flow[], outer?: Scope): Flow {
  const scope: Scope = { walk, names: new Map(outer?.names), returned: [] };
  const own = parameterNodes(definition).filter((node) => !/^(?:self|cls|this\b.*|\*|\/)$/.test(node.text()));
  for (const [index, parameter] of own.entries()) bind(scope, parameter, args[index] ?? NOTHING);
  const flows = [...scope.returned, follow(scope, fieldOf(definition, "body")), ...scope.returned];
  return { shape: flows.findLast((flow) => flow.shape)?.shape, from: mergeFlows(flows).from };
}

/** The scope that a factory's methods close over: its parameters, and the values that it declares. */
export function followFactory(walk: Walk, factory: SyntaxNode, args: Flow[]): Scope {
  const scope: Scope = { walk, names: new Map(), returned: [] };
  for (const [index, parameter] of parameterNodes(factory).entries()) bind(scope, parameter, args[index] ?? NOTHING);
  for (const statement of partsOf(fieldOf(factory, "body"))) {
    if (statement.kind() !== "lexical_declaration" || /=>|\bfunction\b/.test(statement.text())) continue;
    walk.reached.add(statement.text());
    follow(scope, statement);
  }
  return scope;
}

let nesting = 0;

function follow(scope: Scope, node: SyntaxNode | undefined): Flow {
  if (!node || scope.walk.steps++ > MAX_STEPS || nesting > MAX_NESTING) return NOTHING;
  nesting++;
  try {
    moveTo(scope.walk, node);
    const flow = evaluate(scope, node);
    moveTo(scope.walk, node);
    recordPlace(flow, node, scope.walk.line);
    if (/call|new_|string|binary|assignment|return/.test(String(node.kind()))) recordUse(flow, node);
    return flow;
  } finally {
    nesting--;
  }
}

function evaluate(scope: Scope, node: SyntaxNode): Flow {
  const at = (...names: string[]) => follow(scope, fieldOf(node, ...names));
  const all = () => partsOf(node).map((part) => follow(scope, part));
  switch (node.kind()) {
    case "identifier":
    case "shorthand_property_identifier":
      return scope.names.get(node.text()) ?? NOTHING;
    case "attribute":
    case "member_expression": {
      const name = fieldOf(node, "attribute", "property")?.text() ?? "";
      if (SELF.test(fieldOf(node, "object")?.text() ?? "")) return scope.walk.state.get(name) ?? NOTHING;
      return attributeFlow(at("object"), name);
    }
    case "subscript":
    case "subscript_expression": {
      const [owner, index] = [at("value", "object"), fieldOf(node, "subscript", "index")];
      const key = readStringLiteral(index?.text() ?? "");
      if (key !== undefined) return fieldFlow(owner, key);
      const keys = follow(scope, index);
      if (index?.kind() === "slice") return owner;
      if (
        /^(?:-?\d+|[ij]|(?:\w+\.)?(?:pos|position|index|idx|cursor|offset)(?:\+\+)?|.*length - 1)$/.test(
          index?.text() ?? "",
        )
      )
        return partFlow(owner, "item");
      owner.shape?.traits.add("mapping");
      return owner.shape?.key ? partFlow(owner, "item") : mergeFlows([owner, keys]);
    }
    case "call":
    case "call_expression":
    case "new_expression":
      return followCall(scope, node);
    case "assignment":
    case "assignment_expression":
    case "variable_declarator":
    case "named_expression":
      return bind(scope, fieldOf(node, "left", "name"), at("right", "value"));
    case "augmented_assignment":
    case "augmented_assignment_expression":
      if (/^b?['"]=+['"]/.test(fieldOf(node, "right")?.text() ?? "")) return at("left");
      return bind(scope, fieldOf(node, "left"), mergeFlows([at("left"), at("right")]));
    case "as_pattern":
      return bind(scope, partsOf(fieldOf(node, "alias"))[0], follow(scope, partsOf(node)[0]));
    case "for_statement":
    case "for_in_statement":
    case "for_in_clause":
      if (!fieldOf(node, "left")) return mergeFlows(all());
      bindLoopVariable(
        scope,
        fieldOf(node, "left"),
        fieldOf(node, "right"),
        fieldOf(node, "operator")?.text() === "in",
      );
      return mergeFlows([at("body")]);
    case "list_comprehension":
    case "set_comprehension":
    case "dictionary_comprehension":
    case "generator_expression":
      for (const clause of partsOf(node).slice(1)) follow(scope, clause);
      return mergeFlows([at("body")]);
    case "if_statement":
      return OTHER_CLASS.test(fieldOf(node, "condition")?.text() ?? "")
        ? mergeFlows([at("alternative")])
        : mergeFlows(all());
    case "return_statement":
      scope.returned.push(...all());
      return mergeFlows(scope.returned);
    case "keyword_argument":
      return at("value");
    case "list_splat":
    case "spread_element":
      return mergeFlows(all().map((flow) => (node.parent()?.kind() === "object" ? flow : partFlow(flow, "item"))));
    case "comparison_operator":
    case "binary_operator":
    case "binary_expression":
    case "boolean_operator":
      return followOperator(node, all());
    case "await":
    case "await_expression":
    case "parenthesized_expression":
    case "as_expression":
    case "non_null_expression":
    case "conditional_expression":
      return eitherFlow(all());
    case "ternary_expression":
      return eitherFlow(all().slice(1));
    default:
      return mergeFlows(all());
  }
}

function followCall(scope: Scope, node: SyntaxNode): Flow {
  const { walk } = scope;
  const [callee, list] = [fieldOf(node, "function", "constructor"), fieldOf(node, "arguments")];
  const nodes = list?.kind() === "argument_list" || list?.kind() === "arguments" ? partsOf(list) : list ? [list] : [];
  const receiver = fieldOf(callee, "object");
  const name = (fieldOf(callee, "attribute", "property") ?? callee)?.text() ?? "";
  const owner = follow(scope, receiver ?? callee);
  const args = nodes.map((argument) => {
    if (!/^(?:arrow_function|function_expression)$/.test(String(argument.kind()))) return follow(scope, argument);
    if (!/^(?:map|forEach|filter|flatMap|reduce|some|every|find)$/.test(name))
      return followFunction(walk, argument, [], scope);
    const item = elementFlow(owner, receiver?.text() ?? "");
    return mergeFlows([followFunction(walk, argument, name === "reduce" ? [NOTHING, item] : [item], scope)]);
  });
  recordUse(mergeFlows(args), node);
  const known = walk.followKnownCall?.(callee?.text() ?? "", args);
  if (known) return known;
  const isMapped = /^(?:map|forEach)$/.test(name) && walk.functions.has(nodes[0]?.text() ?? "");
  const helperName = isMapped ? (nodes[0]?.text() ?? "") : name;
  const isOwn = !receiver || SELF.test(receiver.text()) || (walk.moduleNames.has(receiver.text()) && !owner.shape);
  const helper = isMapped || isOwn ? walk.functions.get(helperName) : undefined;
  if (helper && walk.stack.includes(helperName)) walk.isRecursive = true;
  else if (helper && walk.stack.length < MAX_CALL_DEPTH) {
    walk.reached.add(helper.text());
    moveTo(walk, node);
    walk.stack.push(helperName);
    const flow = followFunction(walk, helper, isMapped ? [partFlow(owner, "item")] : args, scope);
    walk.stack.pop();
    return flow;
  }
  const texts = nodes.map((argument) => argument.text());
  if (!receiver) owner.shape?.traits.add("collaborator");
  if (receiver && owner.from.length > 0) return methodFlow(owner, { callee: name, texts, args });
  const flow = functionFlow({ callee: callee?.text().slice(-100) ?? "", texts, args });
  if (/json\.(?:loads?|parse)$/i.test(callee?.text() ?? "")) followReviver(scope, nodes.slice(1), flow);
  return flow;
}

/** A JSON parser passes every parsed object to its reviver or object hook, including the whole document. */
function followReviver(scope: Scope, options: SyntaxNode[], parsed: Flow): void {
  const { walk } = scope;
  for (const option of options) {
    const isNamed = option.kind() === "keyword_argument";
    const given = (isNamed && fieldOf(option, "value")) || option;
    const name = given.text().replace(/^(?:self|this|cls)\./, "");
    const hook = /function|lambda/.test(String(given.kind())) ? given : walk.functions.get(name);
    if (!hook || walk.stack.length >= MAX_CALL_DEPTH) continue;
    walk.reached.add(hook.text());
    walk.stack.push(name);
    followFunction(walk, hook, isNamed ? [parsed] : [NOTHING, parsed], scope);
    walk.stack.pop();
  }
}

function bind(scope: Scope, pattern: SyntaxNode | undefined, flow: Flow): Flow {
  if (!pattern) return flow;
  const kind = String(pattern.kind());
  if (/^(?:identifier|shorthand_property_identifier_pattern)$/.test(kind)) {
    // Assigning a value that holds no input, such as a default in one branch, must not erase the input.
    if (flow.from.length > 0 || !scope.names.has(pattern.text())) scope.names.set(pattern.text(), flow);
  } else if (kind === "object_pattern") {
    for (const part of partsOf(pattern)) {
      const field = fieldFlow(flow, (fieldOf(part, "key", "left") ?? part).text());
      if (field.shape) field.shape.default ??= fieldOf(part, "right")?.text();
      bind(scope, fieldOf(part, "value", "left") ?? part, field);
    }
  } else if (/^(?:array_pattern|pattern_list|tuple_pattern)$/.test(kind)) {
    const isEntry = flow.shape?.key !== undefined;
    // Python raises if the number of elements is wrong, and JavaScript does not.
    if (flow.shape && !isEntry && kind !== "array_pattern") flow.shape.length = partsOf(pattern).length;
    for (const [index, part] of partsOf(pattern).entries())
      bind(scope, part, partFlow(flow, isEntry && index === 0 ? "key" : "item"));
  } else if (/^(?:attribute|member_expression|subscript)/.test(kind)) {
    const owner = fieldOf(pattern, "object", "value");
    const name = fieldOf(pattern, "attribute", "property")?.text();
    if (name && SELF.test(owner?.text() ?? "")) scope.walk.state.set(name, flow);
    else {
      const written = follow(scope, owner);
      written.shape?.traits.add("written").add(name ? "attributes" : "mapping");
      return mergeFlows([flow, follow(scope, fieldOf(pattern, "subscript", "index"))]);
    }
  } else {
    bind(scope, fieldOf(pattern, "pattern", "name", "left") ?? partsOf(pattern)[0], flow);
    // TypeScript's `private root: string` is a field too.
    const name = fieldOf(pattern, "pattern")?.text();
    if (name && /^(?:private|public|protected|readonly)\s/.test(pattern.text())) scope.walk.state.set(name, flow);
  }
  return flow;
}

function bindLoopVariable(
  scope: Scope,
  left: SyntaxNode | undefined,
  right: SyntaxNode | undefined,
  byKey: boolean,
): void {
  const [flow, text] = [follow(scope, right), right?.text() ?? ""];
  if (byKey) flow.shape?.traits.add("mapping");
  if (text.startsWith("enumerate(")) bind(scope, partsOf(left)[1], partFlow(flow, "item"));
  else bind(scope, left, byKey ? partFlow(flow, "key") : elementFlow(flow, text));
}

/** One element of a loop. For `items()` and `entries()` it is the mapping, which `bind` splits into key and item. */
function elementFlow(flow: Flow, written: string): Flow {
  if (/\bkeys\(/.test(written)) return partFlow(flow, "key");
  if (!/\b(?:items|entries)\(/.test(written)) return partFlow(flow, "item");
  partFlow(flow, "key");
  return flow;
}

function attributeFlow(owner: Flow, name: string): Flow {
  if (owner.shape?.traits.has("url") && /^(?:searchParams|query)$/.test(name)) return decodedFlow(owner, "query");
  if (owner.shape?.traits.has("url") || /^(?:length|byteLength|__\w+__)$/.test(name)) return mergeFlows([owner]);
  owner.shape?.traits.add("attributes");
  return fieldFlow(owner, name);
}

function followOperator(node: SyntaxNode, flows: Flow[]): Flow {
  const operator = node.children()[1]?.text() ?? "";
  const [left, right] = flows;
  const other = partsOf(node)[1];
  if (/^(?:or|\|\||\?\?)$/.test(operator)) {
    if (left?.shape && right?.from.length === 0) left.shape.default ??= other?.text();
    return eitherFlow(flows);
  }
  // An input with base64 padding added still counts as that input.
  if (operator === "+" && left?.shape && /^b?['"]=+['"]|^pad/.test(other?.text() ?? "")) return left;
  if (/^(?:[=!]==?|in|not in)$/.test(operator) && other)
    left?.shape?.literals.push(...[other, ...partsOf(other)].flatMap((part) => readStringLiteral(part.text()) || []));
  if (left?.from.length === 1 && requiresString(node)) left.from[0]?.traits.add("text");
  if (/^(?:[<>]=?|-)$/.test(operator)) for (const { shape } of flows) shape?.traits.add("number");
  if (operator === "/" && /^\d/.test(other?.text() ?? "")) left?.shape?.traits.add("number");
  else if (operator === "/") left?.shape?.traits.add("path").add("folder");
  return mergeFlows(flows);
}

/** Whether this is the condition of `if (typeof x !== "string") throw …`. */
function requiresString(node: SyntaxNode): boolean {
  if (!/^typeof \w+ !==? ['"]string['"]$/.test(node.text())) return false;
  return /^\{?\s*throw\b/.test(fieldOf(node.parent()?.parent(), "consequence")?.text() ?? "");
}

function eitherFlow(flows: Flow[]): Flow {
  return { shape: flows.find((flow) => flow.shape)?.shape, from: mergeFlows(flows).from };
}

function moveTo(walk: Walk, node: SyntaxNode): void {
  if (walk.line > 0 && walk.stack.length === 1) walk.line = node.range().start.line + 1;
}

function recordPlace({ from }: Flow, node: SyntaxNode, line: number): void {
  if (from.length === 0 || /statement|block|clause|body|declaration/.test(kindOf(node))) return;
  const parent = node.parent();
  const test = parent && /^(?:switch|match)_statement$/.test(kindOf(parent)) ? parent : node;
  const isTest = test !== node || /^(?:call|new_|comparison|binary|subscript)/.test(kindOf(node));
  for (const shape of from) {
    shape.lines.add(line);
    if (isTest && from.length <= MAX_TESTED) shape.tests.add(test);
  }
}

function recordUse(flow: Flow, node: SyntaxNode): void {
  for (const shape of flow.from) shape.uses.add(node.text().slice(0, 400));
}
