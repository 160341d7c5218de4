import { emit, type Happening, type Where } from "./events.ts";
import { isObject } from "./value.ts";
import { run, stack, whereOf } from "./where.ts";

export type Callable = (...args: unknown[]) => unknown;

export interface Use {
  /** A hook may replace one, such as a callback, before it proceeds. */
  args: unknown[];
  self: unknown;
  where: Where;
  /** The file that made the call. */
  caller: string;
  proceed(): unknown;
}

const { apply, construct } = Reflect;
const hooked = new WeakSet<object>();
const busy = new Set<string>();

/** A proxy keeps the function's name, length and properties. Within one `family`, only the outermost use is seen. */
export function hook(owner: unknown, key: string, family: string, around: (use: Use) => unknown): void {
  const original: unknown = isObject(owner) ? Reflect.get(owner, key) : undefined;
  if (typeof original !== "function" || hooked.has(original)) return;
  const intercept = (args: unknown[], self: unknown, proceed: () => unknown): unknown => {
    if (run.loading > 0 || busy.has(family)) return proceed();
    const sites = stack();
    if (family) busy.add(family);
    try {
      return around({ args, self, where: whereOf(sites), caller: sites[0]?.path ?? "", proceed });
    } finally {
      busy.delete(family);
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

/** Records a use before it is made. */
export function record(owner: unknown, keys: string[], family: string, describe: Describe): void {
  for (const key of keys) {
    hook(owner, key, family, (use) => {
      report(use.where, () => describe(use, key));
      return use.proceed();
    });
  }
}

type Describe = (use: Use, key: string) => Happening | undefined;

/** Arguments too odd to describe are the real function's to refuse. */
export function report(where: Where, describe: () => Happening | undefined): void {
  try {
    const event = describe();
    if (event) emit(event, where);
  } catch {}
}

export function field(object: unknown, key: string): unknown {
  return isObject(object) ? Reflect.get(object, key) : undefined;
}
