import type { ProbeData } from "../../probe.ts";
import { buildArguments } from "./arguments.ts";
import { type Callable, field } from "./hook.ts";
import { isObject, ownValue } from "./value.ts";
import { watch } from "./watch.ts";

type Data = Pick<ProbeData, "args" | "construct">;

/**
 * `binding` is the module's variable for the name's first part.
 * `hook` is a word that only the target's source contains.
 */
type Found = { binding: unknown; exports: unknown; hook: string };

/**
 * A function that calls the target with a data probe's arguments, or undefined if the module gives no way to reach it.
 */
export function findCall(name: string, { binding, exports, hook }: Found, data: Data): (() => unknown) | undefined {
  const parts = name.split(".");
  const [receiver] = buildArguments([data.construct?.receiver]);
  if (isObject(receiver)) return () => invoke(receiver, parts.at(-1) ?? "", buildArguments(data.args));
  const [first = "", key = ""] = [parts[0], parts.at(-1)];
  const exported = [field(exports, "default"), exports];
  const itself = exported.filter((each) => first === "default" || ownValue(each, "name") === first);
  const owners = [...exported, ...[...itself, binding].map((each) => ({ [first]: each }))]
    .map((start) => parts.slice(0, -1).reduce(field, start))
    .filter(isObject);
  // One name may stand for several things, such as an import and the export that wraps it.
  const holdsTarget = (owner: unknown): boolean => {
    const member = isObject(owner) ? field(Reflect.getOwnPropertyDescriptor(owner, key), "value") : undefined;
    return typeof member === "function" && Function.prototype.toString.call(member).includes(hook);
  };
  const factory = parts.length > 1 && owners.find((owner) => isFactory(owner, hook));
  if (factory) {
    const make = () => Reflect.apply(factory as Callable, undefined, buildArguments(data.construct?.args ?? []));
    return () => invoke(make() as object, key, buildArguments(data.args));
  }
  for (const owner of [...owners.filter(holdsTarget), ...owners]) {
    const call = callOn(owner, key, holdsTarget(ownValue(owner, "prototype")), data);
    if (call) return call;
  }
  return undefined;
}

/** A function, not a class, inside which the target is defined. */
function isFactory(owner: object, hook: string): boolean {
  const text = typeof owner === "function" ? Function.prototype.toString.call(owner) : "";
  return text.includes(hook) && !/^class\b/.test(text);
}

function callOn(owner: object, key: string, isMethod: boolean, data: Data): (() => unknown) | undefined {
  const args = (): unknown[] => buildArguments(data.args);
  const prototype = typeof owner === "function" ? ownValue(owner, "prototype") : undefined;
  if (key === "constructor" && prototype) return () => Reflect.construct(owner as Callable, args());
  const isOwn = Object.hasOwn(owner, key) && !(prototype && (isMethod || key === "name" || key === "length"));
  if (isOwn || (typeof owner !== "function" && typeof field(owner, key) === "function")) {
    const isAccessor = Reflect.getOwnPropertyDescriptor(owner, key)?.get !== undefined;
    return isAccessor || typeof field(owner, key) === "function" ? () => invoke(owner, key, args()) : undefined;
  }
  if (!isObject(prototype) || key.startsWith("#")) return undefined;
  if (!(key in prototype) && !/^class\b/.test(Function.prototype.toString.call(owner))) return undefined;
  watch(`${ownValue(owner, "name")}.prototype`, prototype, true);
  return () => invoke(Reflect.construct(owner as Callable, buildArguments(data.construct?.args ?? [])), key, args());
}

function invoke(self: object, key: string, args: unknown[]): unknown {
  const accessor = [self, Object.getPrototypeOf(self) ?? {}]
    .map((holder) => Reflect.getOwnPropertyDescriptor(holder, key))
    .find(Boolean);
  if (accessor?.set && args.length > 0) return Reflect.set(self, key, args[0]);
  const member = Reflect.get(self, key);
  if (typeof member !== "function") return member;
  // A constructor written as a plain function has methods on its prototype.
  const isConstructor = Object.keys(ownValue(member, "prototype") ?? {}).length > 0;
  return isConstructor ? Reflect.construct(member, args) : Reflect.apply(member, self, args);
}
