import type { Route } from "../../request.ts";
import type { Target } from "../../target.ts";
import type { Framework } from "./frameworks.ts";
import type { Handlers } from "./handlers.ts";
import { type Declaration, findFunctionAt, listWords, type ProjectCode } from "./project-code.ts";
import { findUsed } from "./reach.ts";

/** A route that seems to reach the target. */
export interface Way {
  route: Route;
  handlers: Declaration[];
  /** 0 if the target is one of its handlers. */
  distance: number;
}

const MAX_ROUTES = 5;
const HOOK = /^\s*@[\w.]+\.(?:(?:before|after)_(?:app_)?request|middleware)\b/m;
const METHOD_ORDER = ["POST", "GET", "PUT", "PATCH"];
const SETS_UP_BODY = /(?:express|[pP]arser)\.(?:json|urlencoded|text|raw)\(|formbody/;

/** The routes whose handlers are the target or may call it, nearest first. */
export function chooseRoutes(
  code: ProjectCode,
  routes: Route[],
  callers: Map<Declaration, number>,
  target: Target,
): Way[] {
  const files = new Set([...callers.keys()].map(({ file }) => file));
  const isHook = HOOK.test(target.source);
  const ways = routes
    .filter(
      ({ method, handlers }) =>
        !/^(?:HEAD|OPTIONS)$/.test(method) && (isHook || handlers.some(({ file }) => files.has(file))),
    )
    .map((route) => {
      const handlers = route.handlers.flatMap((place) => findFunctionAt(code, place) ?? []);
      const distances = handlers.map((each) => callers.get(each) ?? measureThroughClass(each, callers));
      return { route, handlers, distance: isHook ? 0 : Math.min(...distances) };
    });
  const rank = ({ route }: Way) => ((METHOD_ORDER.indexOf(route.method) + 5) % 5) + route.path.split("{").length / 10;
  const sorted = ways
    .filter(({ distance }) => Number.isFinite(distance))
    .sort((a, b) => a.distance - b.distance || rank(a) - rank(b));
  // One view is often served under several prefixes, such as the versions of an API.
  const keys = sorted.map(({ route }) =>
    JSON.stringify([
      route.method,
      route.handlers,
      route.fields,
      route.path.split("/").at(-1),
      route.path.match(/\{\w+\}/g),
    ]),
  );
  return sorted.filter((_, at) => keys.indexOf(keys[at] ?? "") === at).slice(0, MAX_ROUTES);
}

/** Whether the source alone shows that a framework supplies the target's arguments. */
export function isCalledByFramework(
  target: Target,
  frameworks: Framework[],
  callers: Map<Declaration, number>,
): boolean {
  const head = target.source.slice(0, target.source.search(/\bdef .*/) + 200).replace(/(\bdef .*)[\s\S]*/, "$1");
  if (frameworks.some(({ handler }) => handler?.test(head)) || (target.language === "python" && HOOK.test(head)))
    return true;
  const name = target.name.split(".").at(-1);
  return [...callers.keys()].some(({ text }) => text.includes(`Depends(${name})`));
}

export function readHandlers(
  code: ProjectCode,
  way: Way,
  frameworks: Framework[],
  callers: Map<Declaration, number>,
  target: Target,
): Handlers {
  const { route } = way;
  const isPython = code.language === "python";
  const classes = way.handlers.flatMap(({ file, owner }) =>
    code.listDeclarations(file).filter((each) => each.kind === "class" && each.name === owner),
  );
  const own = [...callers].flatMap(([each, distance]) => (distance === 0 ? [each] : []));
  const registration = way.handlers.map((each) => readRegistration(code, each)).join("\n");
  const words = new Set(listWords(registration));
  const named = way.handlers.flatMap(({ file }) =>
    code.listDeclarations(file).filter((each) => each.kind === "value" && words.has(each.name)),
  );
  const used = findUsed(code, [
    ...way.handlers,
    ...classes,
    ...named,
    ...(way.distance > 0 || HOOK.test(target.source) ? own : []),
  ]);
  const parsers = isPython
    ? []
    : [...code.sources.values()].flatMap((source) => source.split("\n").filter((line) => SETS_UP_BODY.test(line)));
  return { route, frameworks, handlers: way.handlers, used, setup: [registration, ...parsers].join("\n"), isPython };
}

/** In a view that is a class, the framework calls other methods besides the one that it lists. */
function measureThroughClass(handler: Declaration, callers: Map<Declaration, number>): number {
  const owner = handler.kind === "class" ? handler.name : handler.owner;
  const members = [...callers].filter(
    ([each]) => owner && each.file === handler.file && (each.owner ?? each.name) === owner,
  );
  return Math.min(...members.map(([, distance]) => distance + 1));
}

/** The text of the call that adds a JavaScript handler to its route, without the handler. It names the middleware. */
function readRegistration({ language, sources }: ProjectCode, { node, name, text }: Declaration): string {
  if (language === "python") return "";
  const isRoute = (written: string) => /^[\w.]*\s*\.(?:get|post|put|patch|delete|all|route)\(/.test(written);
  const call = node.ancestors().find((outer) => outer.is("call_expression") && isRoute(outer.text()));
  if (call) return call.text().replace(text, "");
  const lines = [...sources.values()]
    .filter((source) => name && source.includes(name))
    .flatMap((source) => source.split("\n"));
  return lines.filter((line) => isRoute(line.trim()) && listWords(line).includes(name)).join("\n");
}
