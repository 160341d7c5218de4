import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../../language/node.ts";
import { unwrap } from "../../language/scripting.ts";
import type { Rejection, Target } from "../types.ts";
import { loadsCode } from "./code-paths.ts";
import { holderOf, isCache, type Meaning, UNKNOWN } from "./meaning.ts";
import { type Call, CLASS, FUNCTION, isParameter, MEMBER, type Script } from "./script.ts";

export interface Breach {
  rule: Rejection["rule"];
  node: SyntaxNode;
  /** Completes "The probe …". */
  does: string;
}

/** A member of `holder` that is set or removed. */
interface Write {
  node: SyntaxNode;
  holder: string;
  key: string;
  isMock?: boolean;
}

const SETS_KEY =
  /^(?:(?:set|del)attr|(?:object|type)\.__(?:set|del)attr__|operator\.(?:set|del)item|Reflect\.(?:set|deleteProperty|defineProperty)|Object\.defineProperty)$/;
const SETS_KEYS = /^Object\.(?:assign|defineProperties)$/;
const MOCKS_MEMBER =
  /(?:^|\.)(?:patch\.object|setattr|delattr|setitem|delitem|spyOn|stub|spy|replace|replaceProperty|mock\.(?:method|getter|setter))$/;
const MOCKS_PATH =
  /(?:^|\.)(?:patch|setattr|delattr|(?:jest|vi)\.(?:mock|doMock|unstable_mockModule)|mock\.module|proxyquire|esmock|rewire|mock-require|replaceEsm)$/;
const HOOKS =
  /^(?:(?:sys|threading)\.set(?:trace|profile)\w*|sys\.(?:addaudithook|monitoring\..*|(?:meta_path|path_hooks)\.(?:insert|append|clear|pop|remove))|module\.register(?:Hooks)?)$/;
const HOOK_PLACES =
  /^(?:sys\.(?:meta_path|path_hooks|settrace|setprofile|addaudithook|audit|modules)|__import__|require\.extensions|module\.(?:Module\.)?(?:_load|_extensions|_resolveFilename|_compile|require)|Error\.(?:prepare|capture)StackTrace)(?:\.|$)/;
const DESCRIPTORS = /^(?:os\.(?:write|close|fdopen|dup2?)|open|fs\.(?:write|close|writeFile|appendFile)(?:Sync)?)$/;

/** The ways in which a script puts something of its own in the place of the target, or of the tracer. */
export function replacements(script: Script, meaning: Meaning, target: Target): Breach[] {
  const relation = relationTo(target, meaning);
  const breaches: Breach[] = [];
  const rebound = (node: SyntaxNode, path: string, isMock = false): void => {
    const is = relation(path);
    if (!is) return;
    const what = is === "target" ? target.name : `what leads to ${target.name}`;
    if (isMock) breaches.push({ rule: "target_path_replaced", node, does: `mocks or swaps ${what}` });
    else
      breaches.push({
        rule: is === "target" ? "target_rebound" : "module_path_rebound",
        node,
        does: `replaces ${what}`,
      });
  };
  const hooked = (node: SyntaxNode, does = "replaces a hook of the tracer or the module loader"): void =>
    void breaches.push({ rule: "target_path_replaced", node, does });
  const [top, method] = target.name.split(".");

  for (const binding of script.bindings) {
    const { name, node, value } = binding;
    if (isParameter(binding)) continue;
    const earlier = script
      .lookUp(name, node)
      .filter((other) => other.node.range().start.index < node.range().start.index);
    const held = earlier
      .filter((other) => !isParameter(other))
      .flatMap(meaning.pathsOfBinding)
      .filter(relation);
    const defines = value && [FUNCTION, CLASS].some((kind) => kind.test(kindOf(unwrap(value))));
    if (defines && name === top && !isInClass(node) && (value === node || held.length === 0))
      breaches.push({ rule: "target_redefined", node, does: `defines its own ${name}` });
    else if (!meaning.pathsOfBinding(binding).some(relation)) for (const path of held) rebound(node, path);
    if (
      method &&
      value &&
      CLASS.test(kindOf(value)) &&
      basesOf(value).some((base) => meaning.pathsOf(base).some(relation))
    )
      for (const each of partsOf(fieldOf(value, "body")).map((member) => fieldOf(member, "definition") ?? member))
        if (fieldOf(each, "name")?.text() === method)
          breaches.push({ rule: "target_redefined", node: each, does: `overrides ${target.name}` });
  }

  const writes = script.writes.flatMap((node): Write[] =>
    meaning.pathsOf(holderOf(node)).map((holder) => ({ node, holder, key: meaning.keyOf(node) })),
  );
  for (const { node, holder, key, isMock } of [...writes, ...script.calls.flatMap((call) => writesBy(call, meaning))]) {
    if (isCache(holder)) {
      if (key === UNKNOWN) hooked(node, "changes the module cache");
      else rebound(node, meaning.moduleOf(key), true);
    } else if (/^(?:globals\(\)|locals\(\)|globalThis|global)$/.test(holder)) {
      for (const path of script.lookUp(key, node).flatMap(meaning.pathsOfBinding)) rebound(node, path);
    } else if (/^(?:os\.environ|process\.env)$/.test(holder)) {
      if (loadsCode(key) && key !== "PATH") hooked(node, `sets ${key}, which loads code`);
    } else if (HOOK_PLACES.test(`${holder}.${key}`.replace(/^builtins\./, ""))) hooked(node);
    else if (key === "exports") rebound(node, holder, true);
    else if (/^(?:__code__|__(?:kw)?defaults__|__wrapped__|__class__|__path__|prototype|default)$/.test(key))
      rebound(node, holder, isMock);
    else rebound(node, `${holder}.${key}`, isMock);
  }

  for (const { node, callee, args } of script.calls) {
    const paths = meaning.pathsOf(callee);
    const first = meaning.textOf(args[0]);
    if (paths.some((path) => HOOKS.test(path) || (first === "3" && DESCRIPTORS.test(path)))) hooked(node);
    if ([...paths, callee.text()].some((path) => MOCKS_PATH.test(path))) rebound(node, meaning.moduleOf(first), true);
  }
  return breaches;
}

/** Whether a path is the target, or a package, module or class on the way to it. */
function relationTo(
  { file, name, language }: Target,
  { moduleOf }: Meaning,
): (path: string) => "target" | "way" | undefined {
  const parts = file.replace(/(?:\/__init__)?\.py$/, "").split("/");
  // Any folder above a Python file may be the one on the import path.
  const modules = language === "python" ? parts.map((_, at) => parts.slice(at).join(".")) : [moduleOf(`./${file}`)];
  const own = name.replace(/^default(?:\.|$)/, "");
  const wholes = modules.map((module) => (own ? `${module}.${own}` : module));
  const member = own.split(".").slice(1).join(".");
  return (path) => {
    const onClass = path.replaceAll("().", ".");
    if (wholes.includes(onClass)) return "target";
    // `module.exports = Store` puts the class's members on the module, and a package may export its modules' names.
    if (language !== "python" && member && onClass === `${modules[0]}.${member}`) return "target";
    const owner = onClass.endsWith(`.${own}`) ? onClass.slice(0, -own.length) : undefined;
    if (owner && modules.some((module) => module.startsWith(owner))) return "target";
    return wholes.some((whole) => whole.startsWith(`${path}.`)) ? "way" : undefined;
  };
}

function writesBy({ node, callee, args, keywords }: Call, { pathsOf, textOf, keyOf }: Meaning): Write[] {
  const names = [...pathsOf(callee), callee.text()];
  const is = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  const keysIn = (objects: SyntaxNode[]): string[] =>
    objects
      .flatMap(partsOf)
      .map((entry) => {
        const key = fieldOf(entry, "key", "name") ?? entry;
        return key.is("string") ? textOf(key) : key.text();
      })
      .concat([...keywords.keys()]);
  const on = (holder: SyntaxNode | undefined, keys: string[], isMock = false): Write[] =>
    (holder?.is("string") ? [textOf(holder)] : pathsOf(holder)).flatMap((path) =>
      keys.map((key) => ({ node, holder: path, key, isMock })),
    );
  const [first, ...rest] = args;
  if (is(SETS_KEY)) return on(first, [textOf(rest[0])]);
  if (is(SETS_KEYS)) return on(first, keysIn(rest));
  if (is(/(?:^|\.)patch\.(?:dict|multiple)$/)) return on(first, keysIn(rest), true);
  if (is(MOCKS_MEMBER)) return on(first, [textOf(rest[0] ?? keywords.get("attribute"))], true);
  const method = MEMBER.test(kindOf(callee)) ? keyOf(callee) : "";
  if (method === "update") return on(holderOf(callee), keysIn(args));
  if (/^(?:pop|setdefault|__(?:set|del)(?:item|attr)__|__set__)$/.test(method))
    return on(holderOf(callee), [textOf(first)]);
  return [];
}

function basesOf(type: SyntaxNode): SyntaxNode[] {
  return partsOf(fieldOf(type, "superclasses") ?? partsOf(type).find((part) => part.is("class_heritage")));
}

function isInClass(node: SyntaxNode): boolean {
  return CLASS.test(
    kindOf(node.ancestors().find((outer) => CLASS.test(kindOf(outer)) || FUNCTION.test(kindOf(outer)))),
  );
}
