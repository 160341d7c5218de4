import { type Callable, field } from "../hook.ts";
import { isObject } from "../value.ts";

/** TypeScript's `express()` may have become `_express2.default.call(…)`. */
const CONSTRUCTS = /(?:express|fastify|\bRouter)\d?(?:\.default)?(?:\.call)?\)?\(/i;
const ADDS_ROUTES = /\.(?:get|post|put|patch|delete|all)\(\s*["'`]\/|\.route\(\s*[{"'`]|\.register\(/;

/** A module's functions that create an application or a router, and those that add routes to one that they are given. */
export function findExportedBuilders(exports: unknown): Record<"factories" | "plugins", [string, Callable][]> {
  const holders = [exports, field(exports, "default")].filter(isObject);
  const members = holders.flatMap((holder): [string, unknown][] =>
    isApplication(holder) ? [] : [["default", holder], ...Object.entries(holder)],
  );
  const functions = members.filter(
    (member, n): member is [string, Callable] =>
      typeof member[1] === "function" && members.findIndex(([, other]) => other === member[1]) === n,
  );
  const constructs = ([, each]: [string, Callable]): boolean => CONSTRUCTS.test(readSource(each));
  return {
    factories: functions.filter(constructs),
    plugins: functions.filter(
      (each) => !constructs(each) && each[1].length > 0 && ADDS_ROUTES.test(readSource(each[1])),
    ),
  };
}

/** A factory that needs arguments is given empty options. */
export function callFactory(factory: Callable): unknown {
  const args = factory.length > 0 ? [{}] : [];
  return /^class\b/.test(readSource(factory)) ? Reflect.construct(factory, args) : factory(...args);
}

export function readSource(code: unknown): string {
  return Function.prototype.toString.call(code);
}

export function isApplication(value: unknown): boolean {
  return typeof field(value, "use") === "function" || typeof field(value, "inject") === "function";
}
