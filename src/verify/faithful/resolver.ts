import { posix } from "node:path";
import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../../language/node.ts";
import { unwrap } from "../../language/scripting.ts";
import { type Binding, type Call, MEMBER, readScriptCall, type Script } from "./script.ts";

/** Stands for a part of a string that cannot be known without running the script. */
export const UNKNOWN = "*";

/**
 * Works out what expressions refer to, through any aliases. A path is dotted, from a module or a global:
 * `os.path.join`, `notes.Store().read`. A JavaScript file of the project is `@.lib.notes`.
 */
export interface Resolver {
  resolvePaths(node: SyntaxNode | undefined): string[];
  resolveBinding(binding: Binding): string[];
  /** The string that it evaluates to, with `UNKNOWN` for the parts that cannot be worked out. */
  resolveText(node: SyntaxNode | undefined): string;
  /** The name of the member that `a.b` or `a["b"]` takes. */
  resolveKey(node: SyntaxNode): string;
  /** The dotted path of an imported module. */
  resolveModule(specifier: string): string;
}

const MAX_PATHS = 16;
const MAX_TEXT = 1000;
const IMPORTS =
  /^(?:require|import|__import__|importlib\.import_module|module\.(?:require|createRequire\(\))|process\.getBuiltinModule)$/;
/** Calls whose result is, for these rules, their first argument. */
const RETURNS_ARGUMENT = /^(?:vars|importlib\.reload|util\.promisify)$/;
const CACHE = /^(?:sys\.modules|require\.cache|module\.(?:Module\.)?_cache|module\.createRequire\(\)\.cache)$/;
/** Members that count as their object itself. */
const TRANSPARENT = /^(?:default|prototype|exports|__dict__|promises)$/;
const JOINS =
  /^(?:(?:os\.)?path\.(?:posix\.)?(?:join|resolve|abspath|realpath)|pathlib\.\w*Path|str|String|url\.fileURLToPath|.*(?:require|\(\))\.resolve)$/;

export function isModuleCache(path: string): boolean {
  return CACHE.test(path);
}

export function createResolver(script: Script): Resolver {
  const resolveModule = (specifier: string): string => {
    if (script.isPython) return specifier;
    if (!/^[./]|\.[cm]?[jt]sx?$/.test(specifier)) return specifier.replace(/^node:|\/promises$/g, "");
    const file = posix.normalize(specifier.replace(/\?.*/s, "")).replace(/\.[cm]?[jt]sx?$/, "");
    return ["@", ...file.split("/").filter((part) => part && part !== "." && part !== "index")].join(".");
  };
  const member = (path: string, key: string): string => {
    if (isModuleCache(path) && !/^(?:get|pop|update|setdefault|clear|__\w+__)$/.test(key)) return resolveModule(key);
    if (/^(?:globalThis|global|builtins|__builtins__)$/.test(path)) return key;
    if (key === "__class__" || key === "__proto__" || key === "constructor") return path.replace(/\(\)$/, "");
    return TRANSPARENT.test(key) ? path : `${path}.${key}`.slice(0, MAX_TEXT);
  };
  const resolveKey = (node: SyntaxNode): string =>
    fieldOf(node, "attribute", "property")?.text() ?? resolveText(fieldOf(node, "subscript", "index"));
  const resolveBinding = cacheByBinding<string[]>([], ({ module, value, members }) =>
    (module === undefined ? resolvePaths(value) : [resolveModule(module)]).map((path) => members.reduce(member, path)),
  );
  const resolveBindingText = cacheByBinding(UNKNOWN, ({ value, members }) =>
    members.length > 0 ? UNKNOWN : resolveText(value),
  );

  function resolvePaths(given: SyntaxNode | undefined): string[] {
    if (!given) return [];
    const node = unwrap(given);
    const kind = kindOf(node);
    if (/^(?:identifier|import|shorthand_property_identifier)$/.test(kind)) {
      const bindings = script.lookUp(node.text(), node);
      if (bindings.length > 0) return [...new Set(bindings.flatMap(resolveBinding))].slice(0, MAX_PATHS);
      return [node.text(), ...script.lookUp("*", node).map(({ module }) => `${module}.${node.text()}`)];
    }
    if (MEMBER.test(kind)) {
      const key = resolveKey(node);
      return resolvePaths(objectOf(node)).map((path) => member(path, key));
    }
    if (/^(?:sequence_expression|assignment(?:_expression)?)$/.test(kind)) return resolvePaths(partsOf(node).at(-1));
    const call = readScriptCall(node);
    return call
      ? resolvePaths(call.callee)
          .flatMap((callee) => resolveCallResult(callee, call))
          .slice(0, MAX_PATHS)
      : [];
  }

  function resolveCallResult(callee: string, { args: [first, second] }: Call): string[] {
    if (IMPORTS.test(callee) || callee === "sys.modules.get") return [resolveModule(resolveText(first))];
    if (RETURNS_ARGUMENT.test(callee)) return resolvePaths(first);
    if (callee.endsWith(".bind")) return [callee.slice(0, -5)];
    if (/^(?:type|(?:Object|Reflect)\.getPrototypeOf)$/.test(callee))
      return resolvePaths(first).map((path) => member(path, "__class__"));
    if (/^(?:getattr|Reflect\.get)$/.test(callee))
      return resolvePaths(first).map((path) => member(path, resolveText(second)));
    return [`${callee}()`];
  }

  function resolveText(given: SyntaxNode | undefined): string {
    return given ? resolveFullText(unwrap(given)).slice(0, MAX_TEXT) : UNKNOWN;
  }

  function resolveFullText(node: SyntaxNode): string {
    const kind = kindOf(node);
    if (/^(?:string_(?:content|fragment)|integer|number)$/.test(kind)) return node.text();
    if (/^string_(?:start|end)$/.test(kind)) return "";
    if (/^(?:(?:template_|concatenated_)?string|interpolation|template_substitution)$/.test(kind))
      return partsOf(node).map(resolveText).join("");
    if (kind.startsWith("binary_")) {
      const operator = fieldOf(node, "operator")?.text();
      return operator === "+" || operator === "/"
        ? partsOf(node)
            .map(resolveText)
            .join(operator === "/" ? "/" : "")
        : UNKNOWN;
    }
    if (
      /^(?:__dirname|import\.meta\.dirname|(?:process\.cwd|os\.getcwd|Path\.cwd)\(\)|os\.path\.dirname\(__file__\)|Path\(__file__\)\.parent)$/.test(
        node.text(),
      )
    )
      return ".";
    if (kind === "identifier") {
      const last = script.lookUp(node.text(), node).findLast(({ value }) => value);
      return last ? resolveBindingText(last) : UNKNOWN;
    }
    if (MEMBER.test(kind) && resolveKey(node) === "__file__")
      return `${resolvePaths(objectOf(node))[0]?.replaceAll(".", "/")}.py`;
    const call = readScriptCall(node);
    const callees = resolvePaths(call?.callee);
    if (callees.some((callee) => /^tempfile\.|^os\.tmpdir$|^fs\.mkdtemp/.test(callee))) return `/tmp/${UNKNOWN}`;
    if (callees.includes("URL")) return resolveText(call?.args[0]);
    return call && callees.some((callee) => JOINS.test(callee)) ? call.args.map(resolveText).join("/") : UNKNOWN;
  }

  return { resolvePaths, resolveBinding, resolveText, resolveKey, resolveModule };
}

export function objectOf(member: SyntaxNode): SyntaxNode | undefined {
  return fieldOf(member, "object", "value");
}

/** Caches `work` for each binding. A binding that depends on itself gets `initial` at the inner use. */
export function cacheByBinding<T>(initial: T, work: (binding: Binding) => T): (binding: Binding) => T {
  const known = new Map<Binding, T>();
  return (binding) => {
    if (!known.has(binding)) known.set(binding, initial).set(binding, work(binding));
    return known.get(binding) as T;
  };
}
