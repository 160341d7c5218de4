import Module from "node:module";
import { type Callable, field } from "../hook.ts";

/** Calls `loaded` as each CommonJS file of an installed package finishes loading, by `require` or by `import`. */
export function watchPackages(loaded: (path: string, exports: unknown) => void): void {
  afterCall(Module.prototype, "load", (module, [path]) => {
    if (String(path).includes("/node_modules/")) loaded(String(path), field(module, "exports"));
  });
}

/** Calls `after` whenever the method has returned. Unlike a sink's hook, it works while modules load. */
export function afterCall(
  owner: unknown,
  key: string,
  after: (self: object, args: unknown[], result: unknown) => void,
): void {
  replaceMethod(owner, key, (self, args, original) => {
    const result = Reflect.apply(original, self, args);
    after(self, args, result);
    return result;
  });
}

export function replaceMethod(
  owner: unknown,
  key: string,
  replacement: (self: object, args: unknown[], original: Callable) => unknown,
): void {
  const original = field(owner, key);
  if (typeof original !== "function") return;
  Reflect.set(owner as object, key, function (this: object, ...args: unknown[]) {
    return replacement(this, args, original as Callable);
  });
}

export function callMethod(owner: unknown, key: string, ...args: unknown[]): unknown {
  return Reflect.apply(field(owner, key) as Callable, owner, args);
}
