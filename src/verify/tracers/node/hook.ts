import { attribute, readStack, run } from "./attribution.ts";
import { type Attribution, type EventBody, emit } from "./events.ts";
import { isObject } from "./value.ts";

export type Callable = (...args: unknown[]) => unknown;

export interface HookedCall {
  /** A hook may replace one, such as a callback, before it proceeds. */
  args: unknown[];
  self: unknown;
  where: Attribution;
  /** The file that made the call. */
  caller: string;
  proceed(): unknown;
}

const { apply, construct } = Reflect;
const hooked = new WeakSet<object>();
const activeFamilies = new Set<string>();

/**
 * Sends calls of `owner[key]` through `around`, by a proxy that keeps the function's name, length and properties.
 * When hooks of one `family` call each other, only the outermost is seen. The family "" never suppresses a call.
 */
export function hook(owner: unknown, key: string, family: string, around: (call: HookedCall) => unknown): void {
  const original: unknown = isObject(owner) ? Reflect.get(owner, key) : undefined;
  if (typeof original !== "function" || hooked.has(original)) return;
  const intercept = (args: unknown[], self: unknown, proceed: () => unknown): unknown => {
    if (run.loading > 0 || activeFamilies.has(family)) return proceed();
    const sites = readStack();
    if (family) activeFamilies.add(family);
    try {
      return around({ args, self, where: attribute(sites), caller: sites[0]?.path ?? "", proceed });
    } finally {
      activeFamilies.delete(family);
    }
  };
  const traps: ProxyHandler<Callable> = Object.create(null);
  traps.apply = (_, self, args) => intercept(args, self, () => apply(original, self, args));
  traps.construct = (_, args, kind) =>
    intercept(args, undefined, () => construct(original, args, kind === proxy ? original : kind)) as object;
  const proxy: Callable = new Proxy(original as Callable, traps);
  hooked.add(proxy);
  if (!Reflect.set(owner as object, key, proxy)) Reflect.defineProperty(owner as object, key, { value: proxy });
}

/** Emits an event before each call of these functions. */
export function record(owner: unknown, keys: string[], family: string, describe: Describe): void {
  for (const key of keys) {
    hook(owner, key, family, (call) => {
      report(call.where, () => describe(call, key));
      return call.proceed();
    });
  }
}

type Describe = (call: HookedCall, key: string) => EventBody | undefined;

/** If describing the arguments throws, there is no event, and the real function is left to reject them. */
export function report(where: Attribution, describe: () => EventBody | undefined): void {
  try {
    const event = describe();
    if (event) emit(event, where);
  } catch {}
}

export function field(object: unknown, key: string): unknown {
  return isObject(object) ? Reflect.get(object, key) : undefined;
}
