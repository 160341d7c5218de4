import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../../language/node.ts";
import { unwrap } from "../../language/scripting.ts";
import { loadsCode } from "../project/variables.ts";
import type { Target } from "../target.ts";
import type { Breach } from "./breach.ts";
import { isModuleCache, objectOf, type Resolver, UNKNOWN } from "./resolver.ts";
import { type Call, CLASS, FUNCTION, isParameter, MEMBER, type Script } from "./script.ts";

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
/** Calls that take a file descriptor. The tracer sends its events on descriptor 3. */
const DESCRIPTORS = /^(?:os\.(?:write|close|fdopen|dup2?)|open|fs\.(?:write|close|writeFile|appendFile)(?:Sync)?)$/;

/** Finds where a script redefines, rebinds or mocks the target, or replaces a part of the tracer. */
export function findReplacements(script: Script, resolver: Resolver, target: Target): Breach[] {
  const matchTarget = targetMatcher(target, resolver);
  const breaches: Breach[] = [];
  const addRebinding = (node: SyntaxNode, path: string, isMock = false): void => {
    const is = matchTarget(path);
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
  const addHookChange = (node: SyntaxNode, does = "replaces a hook of the tracer or the module loader"): void =>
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
      .flatMap(resolver.resolveBinding)
      .filter(matchTarget);
    const defines = value && [FUNCTION, CLASS].some((kind) => kind.test(kindOf(unwrap(value))));
    if (defines && name === top && !isInClass(node) && (value === node || held.length === 0))
      breaches.push({ rule: "target_redefined", node, does: `defines its own ${name}` });
    else if (!resolver.resolveBinding(binding).some(matchTarget)) for (const path of held) addRebinding(node, path);
    if (
      method &&
      value &&
      CLASS.test(kindOf(value)) &&
      baseClasses(value).some((base) => resolver.resolvePaths(base).some(matchTarget))
    )
      for (const each of partsOf(fieldOf(value, "body")).map((member) => fieldOf(member, "definition") ?? member))
        if (fieldOf(each, "name")?.text() === method)
          breaches.push({ rule: "target_redefined", node: each, does: `overrides ${target.name}` });
  }

  const writes = script.writes.flatMap((node): Write[] =>
    resolver.resolvePaths(objectOf(node)).map((holder) => ({ node, holder, key: resolver.resolveKey(node) })),
  );
  for (const { node, holder, key, isMock } of [
    ...writes,
    ...script.calls.flatMap((call) => findWritesInCall(call, resolver)),
  ]) {
    if (isModuleCache(holder)) {
      if (key === UNKNOWN) addHookChange(node, "changes the module cache");
      else addRebinding(node, resolver.resolveModule(key), true);
    } else if (/^(?:globals\(\)|locals\(\)|globalThis|global)$/.test(holder)) {
      for (const path of script.lookUp(key, node).flatMap(resolver.resolveBinding)) addRebinding(node, path);
    } else if (/^(?:os\.environ|process\.env)$/.test(holder)) {
      if (loadsCode(key) && key !== "PATH") addHookChange(node, `sets ${key}, which loads code`);
    } else if (HOOK_PLACES.test(`${holder}.${key}`.replace(/^builtins\./, ""))) addHookChange(node);
    else if (key === "exports") addRebinding(node, holder, true);
    else if (/^(?:__code__|__(?:kw)?defaults__|__wrapped__|__class__|__path__|prototype|default)$/.test(key))
      addRebinding(node, holder, isMock);
    else addRebinding(node, `${holder}.${key}`, isMock);
  }

  for (const { node, callee, args } of script.calls) {
    const paths = resolver.resolvePaths(callee);
    const first = resolver.resolveText(args[0]);
    if (paths.some((path) => HOOKS.test(path) || (first === "3" && DESCRIPTORS.test(path)))) addHookChange(node);
    if ([...paths, callee.text()].some((path) => MOCKS_PATH.test(path)))
      addRebinding(node, resolver.resolveModule(first), true);
  }
  return breaches;
}

/** Gives a test of whether a dotted path names the target, or a package, module or class that contains it. */
function targetMatcher(
  { file, name, language }: Target,
  { resolveModule }: Resolver,
): (path: string) => "target" | "container" | undefined {
  const parts = file.replace(/(?:\/__init__)?\.py$/, "").split("/");
  // Any folder above a Python file may be the one on the import path.
  const modules =
    language === "python" ? parts.map((_, at) => parts.slice(at).join(".")) : [resolveModule(`./${file}`)];
  const own = name.replace(/^default(?:\.|$)/, "");
  const fullPaths = modules.map((module) => (own ? `${module}.${own}` : module));
  const member = own.split(".").slice(1).join(".");
  return (path) => {
    const onClass = path.replaceAll("().", ".");
    if (fullPaths.includes(onClass)) return "target";
    // `module.exports = Store` puts the class's members on the module, and a package may export its modules' names.
    if (language !== "python" && member && onClass === `${modules[0]}.${member}`) return "target";
    const owner = onClass.endsWith(`.${own}`) ? onClass.slice(0, -own.length) : undefined;
    if (owner && modules.some((module) => module.startsWith(owner))) return "target";
    return fullPaths.some((fullPath) => fullPath.startsWith(`${path}.`)) ? "container" : undefined;
  };
}

function findWritesInCall(
  { node, callee, args, keywords }: Call,
  { resolvePaths, resolveText, resolveKey }: Resolver,
): Write[] {
  const names = [...resolvePaths(callee), callee.text()];
  const is = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  const keysIn = (objects: SyntaxNode[]): string[] =>
    objects
      .flatMap(partsOf)
      .map((entry) => {
        const key = fieldOf(entry, "key", "name") ?? entry;
        return key.is("string") ? resolveText(key) : key.text();
      })
      .concat([...keywords.keys()]);
  const on = (holder: SyntaxNode | undefined, keys: string[], isMock = false): Write[] =>
    (holder?.is("string") ? [resolveText(holder)] : resolvePaths(holder)).flatMap((path) =>
      keys.map((key) => ({ node, holder: path, key, isMock })),
    );
  const [first, ...rest] = args;
  if (is(SETS_KEY)) return on(first, [resolveText(rest[0])]);
  if (is(SETS_KEYS)) return on(first, keysIn(rest));
  if (is(/(?:^|\.)patch\.(?:dict|multiple)$/)) return on(first, keysIn(rest), true);
  if (is(MOCKS_MEMBER)) return on(first, [resolveText(rest[0] ?? keywords.get("attribute"))], true);
  const method = MEMBER.test(kindOf(callee)) ? resolveKey(callee) : "";
  if (method === "update") return on(objectOf(callee), keysIn(args));
  if (/^(?:pop|setdefault|__(?:set|del)(?:item|attr)__|__set__)$/.test(method))
    return on(objectOf(callee), [resolveText(first)]);
  return [];
}

function baseClasses(type: SyntaxNode): SyntaxNode[] {
  return partsOf(fieldOf(type, "superclasses") ?? partsOf(type).find((part) => part.is("class_heritage")));
}

function isInClass(node: SyntaxNode): boolean {
  return CLASS.test(
    kindOf(node.ancestors().find((outer) => CLASS.test(kindOf(outer)) || FUNCTION.test(kindOf(outer)))),
  );
}
