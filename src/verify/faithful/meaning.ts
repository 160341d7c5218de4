import { posix } from "node:path";
import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../../language/node.ts";
import { unwrap } from "../../language/scripting.ts";
import { type Binding, type Call, callOf, MEMBER, type Script } from "./script.ts";

/** Stands for the part of a text that only running the script would tell. */
export const UNKNOWN = "*";

/**
 * What expressions stand for, through any aliases. A path is dotted, from a module or a global: `os.path.join`,
 * `notes.Store().read`. A JavaScript file of the project is `@.lib.notes`.
 */
export interface Meaning {
  pathsOf(node: SyntaxNode | undefined): string[];
  pathsOfBinding(binding: Binding): string[];
  textOf(node: SyntaxNode | undefined): string;
  /** The name of the member that `a.b` or `a["b"]` takes. */
  keyOf(node: SyntaxNode): string;
  moduleOf(specifier: string): string;
}

const MAX_PATHS = 16;
const MAX_TEXT = 1000;
const IMPORTS =
  /^(?:require|import|__import__|importlib\.import_module|module\.(?:require|createRequire\(\))|process\.getBuiltinModule)$/;
const SAME = /^(?:vars|importlib\.reload|util\.promisify)$/;
const CACHE = /^(?:sys\.modules|require\.cache|module\.(?:Module\.)?_cache|module\.createRequire\(\)\.cache)$/;
const TRANSPARENT = /^(?:default|prototype|exports|__dict__|promises)$/;
const JOINS =
  /^(?:(?:os\.)?path\.(?:posix\.)?(?:join|resolve|abspath|realpath)|pathlib\.\w*Path|str|String|url\.fileURLToPath|.*(?:require|\(\))\.resolve)$/;

export function isCache(path: string): boolean {
  return CACHE.test(path);
}

export function meaningOf(script: Script): Meaning {
  const moduleOf = (specifier: string): string => {
    if (script.isPython) return specifier;
    if (!/^[./]|\.[cm]?[jt]sx?$/.test(specifier)) return specifier.replace(/^node:|\/promises$/g, "");
    const file = posix.normalize(specifier.replace(/\?.*/s, "")).replace(/\.[cm]?[jt]sx?$/, "");
    return ["@", ...file.split("/").filter((part) => part && part !== "." && part !== "index")].join(".");
  };
  const member = (path: string, key: string): string => {
    if (isCache(path) && !/^(?:get|pop|update|setdefault|clear|__\w+__)$/.test(key)) return moduleOf(key);
    if (/^(?:globalThis|global|builtins|__builtins__)$/.test(path)) return key;
    if (key === "__class__" || key === "__proto__" || key === "constructor") return path.replace(/\(\)$/, "");
    return TRANSPARENT.test(key) ? path : `${path}.${key}`.slice(0, MAX_TEXT);
  };
  const keyOf = (node: SyntaxNode): string =>
    fieldOf(node, "attribute", "property")?.text() ?? textOf(fieldOf(node, "subscript", "index"));
  const pathsOfBinding = remembered<string[]>([], ({ module, value, members }) =>
    (module === undefined ? pathsOf(value) : [moduleOf(module)]).map((path) => members.reduce(member, path)),
  );
  const textOfBinding = remembered(UNKNOWN, ({ value, members }) => (members.length > 0 ? UNKNOWN : textOf(value)));

  function pathsOf(given: SyntaxNode | undefined): string[] {
    if (!given) return [];
    const node = unwrap(given);
    const kind = kindOf(node);
    if (/^(?:identifier|import|shorthand_property_identifier)$/.test(kind)) {
      const bindings = script.lookUp(node.text(), node);
      if (bindings.length > 0) return [...new Set(bindings.flatMap(pathsOfBinding))].slice(0, MAX_PATHS);
      return [node.text(), ...script.lookUp("*", node).map(({ module }) => `${module}.${node.text()}`)];
    }
    if (MEMBER.test(kind)) {
      const key = keyOf(node);
      return pathsOf(holderOf(node)).map((path) => member(path, key));
    }
    if (/^(?:sequence_expression|assignment(?:_expression)?)$/.test(kind)) return pathsOf(partsOf(node).at(-1));
    const call = callOf(node);
    return call
      ? pathsOf(call.callee)
          .flatMap((callee) => resultOf(callee, call))
          .slice(0, MAX_PATHS)
      : [];
  }

  function resultOf(callee: string, { args: [first, second] }: Call): string[] {
    if (IMPORTS.test(callee) || callee === "sys.modules.get") return [moduleOf(textOf(first))];
    if (SAME.test(callee)) return pathsOf(first);
    if (callee.endsWith(".bind")) return [callee.slice(0, -5)];
    if (/^(?:type|(?:Object|Reflect)\.getPrototypeOf)$/.test(callee))
      return pathsOf(first).map((path) => member(path, "__class__"));
    if (/^(?:getattr|Reflect\.get)$/.test(callee)) return pathsOf(first).map((path) => member(path, textOf(second)));
    return [`${callee}()`];
  }

  function textOf(given: SyntaxNode | undefined): string {
    return given ? wholeTextOf(unwrap(given)).slice(0, MAX_TEXT) : UNKNOWN;
  }

  function wholeTextOf(node: SyntaxNode): string {
    const kind = kindOf(node);
    if (/^(?:string_(?:content|fragment)|integer|number)$/.test(kind)) return node.text();
    if (/^string_(?:start|end)$/.test(kind)) return "";
    if (/^(?:(?:template_|concatenated_)?string|interpolation|template_substitution)$/.test(kind))
      return partsOf(node).map(textOf).join("");
    if (kind.startsWith("binary_")) {
      const operator = fieldOf(node, "operator")?.text();
      return operator === "+" || operator === "/"
        ? partsOf(node)
            .map(textOf)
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
      return last ? textOfBinding(last) : UNKNOWN;
    }
    if (MEMBER.test(kind) && keyOf(node) === "__file__")
      return `${pathsOf(holderOf(node))[0]?.replaceAll(".", "/")}.py`;
    const call = callOf(node);
    const callees = pathsOf(call?.callee);
    if (callees.some((callee) => /^tempfile\.|^os\.tmpdir$|^fs\.mkdtemp/.test(callee))) return `/tmp/${UNKNOWN}`;
    if (callees.includes("URL")) return textOf(call?.args[0]);
    return call && callees.some((callee) => JOINS.test(callee)) ? call.args.map(textOf).join("/") : UNKNOWN;
  }

  return { pathsOf, pathsOfBinding, textOf, keyOf, moduleOf };
}

export function holderOf(member: SyntaxNode): SyntaxNode | undefined {
  return fieldOf(member, "object", "value");
}

/** Works out each binding once. One that depends on itself sees `initial`. */
export function remembered<T>(initial: T, work: (binding: Binding) => T): (binding: Binding) => T {
  const known = new Map<Binding, T>();
  return (binding) => {
    if (!known.has(binding)) known.set(binding, initial).set(binding, work(binding));
    return known.get(binding) as T;
  };
}
