import type { ProbeData } from "../../types.ts";
import { build } from "./arguments.ts";
import { type Callable, field } from "./hook.ts";
import { isObject, own } from "./value.ts";
import { watch } from "./watch.ts";

type Data = Pick<ProbeData, "args" | "construct">;

/** How a data probe calls the target, if it can. `binding` is the module's own value for the name's first part. */
export function reach(name: string, binding: unknown, exports: unknown, data: Data): (() => unknown) | undefined {
  const parts = name.split(".").filter((part) => part !== "prototype");
  const isQualified = name.includes(".prototype.");
  const exported = [exports, field(exports, "default")];
  const starts: [unknown, string[]][] = [
    [{ [parts[0] ?? ""]: binding }, parts],
    ...exported.map((each): [unknown, string[]] => [each, parts]),
    // An anonymous export, whatever it is called: `default`, `exports` or `module.exports`.
    ...[...exported].reverse().map((each): [unknown, string[]] => [{ default: each }, anonymous(parts)]),
  ];
  for (const [start, path] of starts) {
    const owner = path.slice(0, -1).reduce(field, start);
    const call = isObject(owner) ? callOn(owner, path.at(-1) ?? "", isQualified, data) : undefined;
    if (call) return call;
  }
  return undefined;
}

function anonymous(parts: string[]): string[] {
  const rest = parts[0] === "module" ? parts.slice(1) : parts;
  return rest[0] === "default" || rest[0] === "exports" ? ["default", ...rest.slice(1)] : [""];
}

function callOn(owner: object, key: string, isQualified: boolean, data: Data): (() => unknown) | undefined {
  const args = (): unknown[] => build(data.args);
  const prototype = typeof owner === "function" ? own(owner, "prototype") : undefined;
  if (key === "constructor" && prototype) return () => Reflect.construct(owner as Callable, args());
  const isOwn = Object.hasOwn(owner, key) && !(prototype && (isQualified || key === "name" || key === "length"));
  if (isOwn || (typeof owner !== "function" && typeof field(owner, key) === "function")) {
    const isAccessor = Reflect.getOwnPropertyDescriptor(owner, key)?.get !== undefined;
    return isAccessor || typeof field(owner, key) === "function" ? () => invoke(owner, key, args()) : undefined;
  }
  if (!isObject(prototype) || key.startsWith("#")) return undefined;
  if (!(key in prototype) && !/^class\b/.test(Function.prototype.toString.call(owner))) return undefined;
  watch(`${own(owner, "name")}.prototype`, prototype, true);
  return () => invoke(Reflect.construct(owner as Callable, build(data.construct?.args ?? [])), key, args());
}

function invoke(self: object, key: string, args: unknown[]): unknown {
  const accessor = [self, Object.getPrototypeOf(self) ?? {}]
    .map((holder) => Reflect.getOwnPropertyDescriptor(holder, key))
    .find(Boolean);
  if (accessor?.set && args.length > 0) return Reflect.set(self, key, args[0]);
  const member = Reflect.get(self, key);
  if (typeof member !== "function") return member;
  // A constructor written as a plain function has methods on its prototype.
  const isConstructor = Object.keys(own(member, "prototype") ?? {}).length > 0;
  return isConstructor ? Reflect.construct(member, args) : Reflect.apply(member, self, args);
}
