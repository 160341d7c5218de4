// `$instance`, `$call`, `$get`, `$assign` and `$step` reach only the project's own code and plain data. A probe that
// could get hold of `eval`, or change a module's variables, could make any target look insecure.
import type { ProbeData } from "../../../probe.ts";
import { buildArguments, keepBuilt } from "../arguments.ts";
import { run } from "../attribution.ts";
import { emit } from "../events.ts";
import type { Callable } from "../hook.ts";
import { isObject } from "../value.ts";
import { findClass, findOwn, isOwnFunction, readMember, rememberTarget, UnresolvedError } from "./names.ts";

type Given = Record<string, unknown>;
type Data = Pick<ProbeData, "args" | "construct" | "setup" | "via">;

/** Results are boxed, so that one with a `then` method, such as a query builder, is not run by `await`. */
const BUILDERS = new Map<string, (given: Given) => Promise<[unknown]>>([
  ["$instance", makeInstance],
  ["$call", call],
  ["$get", get],
  ["$assign", async (given) => [assign(given.on, given.fields)]],
  ["$step", async (index) => [readStep(index)]],
]);

const steps: ({ value: unknown } | { error: unknown })[] = [];
/** The objects that the probe made, and so may change. */
const made = new WeakSet<object>();

/** The data with the project's objects built, or why it names something that cannot be used. */
export async function buildOwnObjects<T extends Data>(data: T, exports: unknown): Promise<T | string> {
  rememberTarget(exports);
  run.building = true;
  try {
    // A step that fails matters only if its result is used.
    for (const step of data.setup ?? [])
      steps.push(
        await replaceBuilders([step]).then(
          (list) => ({ value: buildArguments(list)[0] }),
          (error) => ({ error }),
        ),
      );
    return { ...data, construct: await replaceBuilders(data.construct), args: await replaceBuilders(data.args) };
  } catch (error) {
    if (error instanceof UnresolvedError) return error.message;
    throw error;
  } finally {
    run.building = false;
    emit({ type: "built" });
  }
}

/** A function that calls the caller that `via` names, or why there is none. */
export async function findCaller({ via = "", construct, args }: Data): Promise<(() => unknown) | string> {
  try {
    const [receiver] = buildArguments([construct?.receiver]);
    const { owner, value } = receiver
      ? { owner: receiver, value: readMember(receiver, via.split(/\.|::/).at(-1) ?? "") }
      : await findOwn(via);
    const caller = expectOwnFunction(value, via);
    return () => invoke(caller, owner, buildArguments(args));
  } catch (error) {
    if (error instanceof UnresolvedError) return error.message;
    throw error;
  }
}

async function replaceBuilders<T>(value: T): Promise<T> {
  if (!isObject(value)) return value;
  const entries: [string, unknown][] = [];
  for (const [key, item] of Object.entries(value))
    entries.push([key, isObject(item) ? await replaceBuilders(item) : item]);
  if (Array.isArray(value)) return entries.map(([, item]) => item) as T;
  const [key = "", inner] = entries.length === 1 ? (entries[0] ?? []) : [];
  const builder = BUILDERS.get(key);
  if (!builder) return Object.fromEntries(entries) as T;
  const [built] = await builder(buildArguments([inner])[0] as Given);
  return keepBuilt(typeof built === "function" ? expectOwnFunction(built, built.name) : built) as T;
}

async function makeInstance({ type, args, fields = {} }: Given): Promise<[unknown]> {
  const kind = await findClass(String(type));
  if (typeof kind !== "function") return [remember(fields)];
  const given = Array.isArray(args) ? args : fillParameters(kind as Callable, fields as Given);
  return [assign(remember(Reflect.construct(kind, given)), fields)];
}

/** Each parameter gets the field of its name, and one that takes options gets all the fields. */
function fillParameters(kind: Callable, fields: Given): unknown[] {
  const text = Function.prototype.toString.call(kind);
  const list = (text.startsWith("class") ? /\bconstructor\s*\(([^)]*)/ : /\(([^)]*)/).exec(text)?.[1] ?? "";
  const names = list
    .replace(/\{[^}]*\}/g, "options")
    .split(",")
    .map((each) => /[\w$]+/.exec(each)?.[0] ?? "");
  return names.map((name, at) => {
    if (Object.hasOwn(fields, name)) return fields[name];
    if (/^(?:opt(?:ion)?s|config|settings|props|data|fields|attr\w*s|init)$/.test(name)) return { ...fields };
    if (at >= kind.length) return undefined;
    if (/^(?:db|database|pool|conn\w*)$/.test(name)) return buildArguments([{ $sqlite: "" }])[0];
    if (/(?:logger|client|service|store|repo\w*|cache|app)$/i.test(name)) return buildArguments([{ $recorder: {} }])[0];
    return /(?:^id|Id|[cC]ount|[sS]ize|[lL]imit|[pP]ort)$/.test(name) ? 1 : "sample";
  });
}

async function call(given: Given): Promise<[unknown]> {
  const name = String(given.method ?? given.function);
  const { owner, value } = "on" in given ? { owner: given.on, value: readMember(given.on, name) } : await findOwn(name);
  const callee = typeof owner === "string" ? (value as Callable) : expectOwnFunction(value, name);
  const args = Array.isArray(given.args) ? given.args : [];
  const result = given.new ? remember(Reflect.construct(callee, args)) : invoke(callee, owner, args);
  return [result instanceof Promise ? await result : result];
}

async function get(given: Given | string): Promise<[unknown]> {
  if (typeof given === "string") return [(await findOwn(given)).value];
  return [readMember(given.on, String(given.name ?? given.key))];
}

function assign(object: unknown, fields: unknown): unknown {
  if (!isObject(object) || !made.has(object))
    throw new UnresolvedError("$assign changes only an object that the probe made");
  if (object === fields) return object;
  for (const [key, value] of Object.entries(fields ?? {})) {
    if (typeof readMember(object, key) === "function" && !Object.hasOwn(object, key))
      throw new UnresolvedError(`a field may not replace the method ${key}`);
    Reflect.set(object, key, value);
  }
  return object;
}

function readStep(index: unknown): unknown {
  const step = typeof index === "number" ? steps[index] : undefined;
  if (!step) throw new UnresolvedError(`$step ${index} is no earlier step of the set-up`);
  if ("error" in step) throw step.error;
  return step.value;
}

function invoke(callee: Callable, owner: unknown, args: unknown[]): unknown {
  const isClass = /^class\b/.test(Function.prototype.toString.call(callee));
  return isClass ? remember(Reflect.construct(callee, args)) : Reflect.apply(callee, owner, args);
}

function expectOwnFunction(value: unknown, name: string): Callable {
  if (!isOwnFunction(value)) throw new UnresolvedError(`${name} is no function or class of the project's own`);
  return value as Callable;
}

function remember(value: unknown): unknown {
  if (isObject(value)) made.add(value);
  return value;
}
