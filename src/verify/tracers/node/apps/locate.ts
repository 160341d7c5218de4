import type { Runtime, Session } from "node:inspector";
import { fileURLToPath } from "node:url";
import type { Route } from "../../../request.ts";
import { isProjectFile, run, type Site } from "../attribution.ts";

type Place = Route["handlers"][number];
type Properties = Runtime.GetPropertiesReturnType;

const MAX_WRAPPERS = 4;
const HOLDER = "__overclaim_handler";

/** Asks V8 where functions are written. A wrapper gives its own place, then that of each function that it wraps. */
export function openLocator(): (handler: unknown) => Place[] {
  const session: Session = new (process.getBuiltinModule("node:inspector").Session)();
  const paths = new Map<string, string>();
  const known = new Map<unknown, Place[]>();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { scriptId, url } }) => {
    paths.set(scriptId, url.startsWith("file:") ? fileURLToPath(url) : url);
  });
  session.post("Debugger.enable");
  // A session in the same thread answers at once.
  const ask = <Reply>(method: string, params: object): Reply | undefined => {
    let reply: Reply | undefined;
    session.post(method, params, (_, given) => {
      reply = given as Reply;
    });
    return reply;
  };
  const readProperties = (object?: Runtime.RemoteObject) => {
    const reply = ask<Properties>("Runtime.getProperties", { objectId: object?.objectId, ownProperties: true });
    return new Map(
      [...(reply?.result ?? []), ...(reply?.internalProperties ?? [])].map((each) => [each.name, each.value]),
    );
  };
  const locate = (code: Runtime.RemoteObject | undefined, depth: number): Place[] => {
    if (code?.type !== "function" || depth > MAX_WRAPPERS) return [];
    const properties = readProperties(code);
    const inner = properties.get("[[TargetFunction]]") ?? properties.get("[[Target]]");
    if (inner) return locate(inner, depth + 1);
    const { scriptId, lineNumber } = properties.get("[[FunctionLocation]]")?.value ?? {};
    const path = paths.get(scriptId) ?? "";
    const own = toPlaces({ path, line: lineNumber + 1 });
    const names = findForwardedNames(code.description ?? "");
    if (names.length === 0) return own;
    const scopes = [...readProperties(properties.get("[[Scopes]]")).values()]
      .filter((scope) => /^(?:Closure|Block|Module)/.test(scope?.description ?? ""))
      .map(readProperties);
    const wrapped = names.map((name) => scopes.find((scope) => scope.has(name))?.get(name));
    return [...own, ...wrapped.flatMap((each) => locate(each, depth + 1))];
  };
  return (handler) => {
    if (!known.has(handler)) {
      Reflect.set(globalThis, HOLDER, handler);
      known.set(
        handler,
        locate(ask<Runtime.EvaluateReturnType>("Runtime.evaluate", { expression: HOLDER })?.result, 0),
      );
    }
    return known.get(handler) ?? [];
  };
}

/** Empty for a site outside the project. */
export function toPlaces(site: Site | undefined): Place[] {
  return site && isProjectFile(site.path) ? [{ file: site.path.slice(run.root.length + 1), line: site.line }] : [];
}

/** The functions that it hands the request to, as in `fn(req, res)`, `fn(...args)` or `fn.apply(this, arguments)`. */
function findForwardedNames(source: string): string[] {
  // Its own name and parameters would read as a call.
  const rest = source.replace(/^[^(=]*/, "");
  const first = /^\(\s*(\w+)/.exec(rest)?.[1] ?? "req";
  const forwarded = String.raw`\s*(?:\.\.\.|(?:${first}|req|request)\s*,)`;
  const call = new RegExp(String.raw`(?<![\w$.])([\w$]+)(?:\.apply\(|(?:\.call\([^,()]{1,20},|\()${forwarded})`, "g");
  return [...new Set([...rest.matchAll(call)].map((match) => match[1] ?? ""))];
}
