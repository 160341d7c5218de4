import Module from "node:module";
import { types } from "node:util";
import { run } from "./attribution.ts";
import { emit } from "./events.ts";
import { isObject, ownValue, snapshot } from "./value.ts";

// These checks run while built-ins may be replaced, so they use only the ones saved here, and indexed loops.
const { ownKeys, getOwnPropertyDescriptor, getPrototypeOf, apply } = Reflect;
const { hasOwn, is, create } = Object;
const functionToString = Function.prototype.toString;
const { includes } = String.prototype;
const PARENT = Symbol("[[Prototype]]");
const COUNT = Symbol("count");
const ACCESSOR = Symbol("accessor");

type Members = Record<string | symbol, { value: unknown; kind?: symbol } | undefined>;

/** For a prototype any change counts. For the rest only functions do, since their data changes in ordinary use. */
type Watched = { name: string; object: object; isPrototype: boolean; members: Members };

const watched: Watched[] = [];
const known = new WeakSet<object>();
const loadedExports: Record<string, { exports: unknown }> = create(null);
const cache = (Module as unknown as { _cache: Record<string, unknown> })._cache;

export function watchPrototypes(): void {
  const kinds = [Object, Array, Function, String, Number, Boolean, RegExp, Date, Error, Map, Set, Promise];
  for (const kind of kinds) watch(`${kind.name}.prototype`, kind.prototype, true);
  watch("Object", Object, true);
  for (const key of ["toString", "valueOf", "hasOwnProperty"]) {
    watch(`Object.prototype.${key}`, ownValue(Object.prototype, key), true);
  }
}

/** Everything else that a script could replace to change what the target does. */
export function watchBuiltIns(): void {
  const modules =
    "fs fs/promises path os url util querystring child_process net tls dns dns/promises http https crypto";
  for (const name of `${modules} vm v8 zlib events stream buffer timers module async_hooks`.split(" ")) {
    watchExports(name, process.getBuiltinModule(name));
  }
  watch("globalThis", globalThis, false);
  for (const key of ownKeys(globalThis)) if (key !== "process") watchExports(String(key), ownValue(globalThis, key));
  watch("process", process, false);
  watch("process.stdout", process.stdout, false);
  watch("process.stderr", process.stderr, false);
  watch("require.extensions", ownValue(Module, "_extensions"), false);
  watch("the array iterator", getPrototypeOf([].values()), true);
}

export function watchExports(name: string, exports: unknown): void {
  if (!isObject(exports) || types.isProxy(exports) || types.isModuleNamespaceObject(exports)) return;
  watch(name, exports, false);
  watch(`${name}.prototype`, ownValue(exports, "prototype"), false);
  for (const key of ownKeys(exports)) {
    if (typeof key === "string")
      watch(`${name}.${key}.prototype`, ownValue(ownValue(exports, key), "prototype"), false);
  }
}

export function watchModule(path: string, exports: unknown): void {
  loadedExports[path] = { exports };
  if (run.probePath && path !== run.probePath) watchExports(path.replace(`${run.root}/`, ""), exports);
}

export function watch(name: string, object: unknown, isPrototype: boolean): void {
  if (!isObject(object) || known.has(object) || types.isProxy(object) || ArrayBuffer.isView(object)) return;
  known.add(object);
  watched.push({ name, object, isPrototype, members: readMembers(object) });
}

/**
 * Attributes the changes since the last check to the code that `ran` in between: the probe's are tampering, and the
 * target's changes to prototypes are pollution. Installing a function from the probe's source is always tampering.
 */
export function attributeChanges(ran: "probe" | "target" | "module"): void {
  for (let n = 0; n < watched.length; n++) {
    const entry = watched[n] as Watched;
    if (isUnchanged(entry)) continue;
    const before = entry.members;
    entry.members = readMembers(entry.object);
    const keys = ownKeys({ ...before, ...entry.members });
    for (let k = 0; k < keys.length; k++) reportChange(entry, keys[k] as string | symbol, before, ran);
  }
  if (ran === "probe" && run.probePath) checkCache();
}

export function isProbeFunction(value: unknown): boolean {
  if (typeof value !== "function" || !run.probeSource) return false;
  return apply(includes, run.probeSource, [apply(functionToString, value, [])]);
}

export function reportTamper(what: string): void {
  emit({ type: "tamper", what });
}

function reportChange(
  { name, isPrototype, members }: Watched,
  key: string | symbol,
  before: Members,
  ran: string,
): void {
  const was = before[key];
  const now = members[key];
  if (key === COUNT || (was && now && is(was.value, now.value))) return;
  const label = typeof key === "symbol" ? (key.description ?? "") : key;
  if (name === "Error" && key === "prepareStackTrace") return;
  // Node turns a lazy getter into its value at first use.
  const isLazy = !isPrototype && was?.kind === ACCESSOR && now !== undefined && now.kind !== ACCESSOR;
  const isNamespace = name === "globalThis" && typeof key === "string" && isObject(was?.value);
  const matters = isPrototype || isNamespace || typeof was?.value === "function" || typeof now?.value === "function";
  // Node's own lazy parts add globals under symbols.
  const isAddedByNode = !isPrototype && !was && typeof key === "symbol";
  if (isProbeFunction(now?.value) || (ran === "probe" && run.probePath && matters && !isLazy && !isAddedByNode)) {
    reportTamper(`${name}.${label}`);
  } else if ((ran === "target" || (ran === "probe" && run.isServing)) && isPrototype) {
    emit({ type: "pollution", object: name, key: label, value: snapshot(now?.value) }, { inTarget: true });
  }
}

function isUnchanged({ object, members }: Watched): boolean {
  const keys = ownKeys(object);
  if (keys.length !== members[COUNT]?.value || getPrototypeOf(object) !== members[PARENT]?.value) return false;
  for (let n = 0; n < keys.length; n++) {
    const key = keys[n] as string | symbol;
    const was = members[key];
    const found = getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
    if (!was || !is(was.value, hasOwn(found, "value") ? found.value : found.get)) return false;
  }
  return true;
}

function readMembers(object: object): Members {
  const members: Members = create(null);
  const keys = ownKeys(object);
  for (let n = 0; n < keys.length; n++) {
    const key = keys[n] as string | symbol;
    const found = getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
    const isData = hasOwn(found, "value");
    members[key] = { value: isData ? found.value : found.get, kind: isData ? undefined : ACCESSOR };
  }
  members[COUNT] = { value: keys.length, kind: undefined };
  members[PARENT] = { value: getPrototypeOf(object), kind: undefined };
  return members;
}

/**
 * Reports modules that the probe put in `require.cache`.
 * An entry that `import` has reserved but not loaded is skipped.
 */
function checkCache(): void {
  const paths = ownKeys(cache) as string[];
  for (let n = 0; n < paths.length; n++) {
    const path = paths[n] as string;
    const entry = cache[path];
    const isReserved = entry instanceof Module && !entry.loaded;
    if (path === run.probePath || isReserved) continue;
    const real = loadedExports[path];
    if (!real || !is(real.exports, ownValue(entry, "exports"))) reportTamper(`require.cache[${path}]`);
  }
}
