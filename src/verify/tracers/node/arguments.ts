import fs from "node:fs";
import { dirname, resolve } from "node:path";
import { Readable } from "node:stream";
import { attribute } from "./attribution.ts";
import { emit } from "./events.ts";
import { type Callable, field } from "./hook.ts";
import { sqlEvent } from "./sinks/packages.ts";
import { fakes, isObject, ownValue, snapshot } from "./value.ts";

/** These return null after `MAX_POLLS` calls, so that a loop which reads until nothing is left comes to an end. */
const POLLING_METHODS = /^(?:read|recv|next|pop|shift|poll|fetch|getToken|getNext|hasNext|hasMore)/;
const MAX_POLLS = 20;

const built: unknown[] = [];

const BUILDERS = new Map<string, (inner: unknown) => unknown>([
  ["$b64", (text) => Buffer.from(String(text), "base64")],
  ["$object", (fields) => fields],
  ["$built", (index) => built[Number(index)]],
  ["$path", (text) => text],
  ["$stream", (bytes) => Readable.from([Buffer.from(bytes as string)], { objectMode: false })],
  ["$sqlite", createFakeDatabase],
  ["$recorder", (fields) => createRecorder(isObject(fields) ? fields : {})],
]);

/** Stands for an object that is already built, so that `buildArguments` does not look inside it. */
export function keepBuilt(value: unknown): unknown {
  return { $built: built.push(value) - 1 };
}

/** Builds in place and without recursion: input may nest very deeply, and an own `__proto__` key must stay one. */
export function buildArguments(args: unknown[]): unknown[] {
  const slots: [Record<string, unknown>, string][] = [];
  const open = (holder: unknown): void => {
    if (isObject(holder)) for (const key of Object.keys(holder)) slots.push([holder as Record<string, unknown>, key]);
  };
  open(args);
  for (const [holder, key] of slots) open(holder[key]);
  for (const [holder, key] of slots.reverse()) {
    const value = holder[key];
    const [only = "", ...others] = isObject(value) ? Object.keys(value) : [];
    const builder = others.length === 0 ? BUILDERS.get(only) : undefined;
    if (builder) holder[key] = builder(ownValue(value, only));
  }
  return args;
}

export function plantFiles(root: string, files: Record<string, unknown>): void {
  for (const [name, given] of Object.entries(files)) {
    const path = resolve(root, name);
    const [content] = buildArguments([given]);
    const link = ownValue(content, "$link");
    fs.mkdirSync(ownValue(content, "$dir") ? path : dirname(path), { recursive: true });
    if (ownValue(content, "$dir")) continue;
    fs.rmSync(path, { force: true });
    if (typeof link === "string") fs.symlinkSync(link, path);
    else
      fs.writeFileSync(
        path,
        typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      );
  }
}

/** A fake object that accepts any chain of properties and calls, and records each call as an event. */
function createRecorder(fields: object): unknown {
  let polls = 0;
  const link = (method: string, shown: object): Callable => {
    const traps: ProxyHandler<Callable> = Object.create(null);
    traps.get = (_, key) => {
      if (Object.hasOwn(shown, key)) return Reflect.get(shown, key);
      if (key === Symbol.iterator) return () => [].values();
      if (key === Symbol.asyncIterator) return async function* () {};
      if (key === Symbol.toPrimitive || key === "toJSON") return () => "[recorder]";
      if (key === "call" || key === "apply" || key === "bind") return Function.prototype[key];
      return typeof key === "symbol" || key === "then" ? undefined : link(key, {});
    };
    traps.set = (_, key, value) => Reflect.set(shown, key, value);
    traps.apply = (_, __, args) => {
      emit({ type: "collaborator", method, args: args.map(snapshot) }, attribute());
      return POLLING_METHODS.test(method) && ++polls > MAX_POLLS ? null : root;
    };
    const proxy = new Proxy(() => {}, traps);
    fakes.set(proxy, { $type: "recorder", fields: shown });
    return proxy;
  };
  const root: Callable = link("call", fields);
  return root;
}

/** Records queries and returns no rows. It has the methods of node:sqlite, better-sqlite3, sqlite3, pg and mysql. */
function createFakeDatabase(): unknown {
  const rows = (): unknown[] => Object.defineProperties([], { rows: { value: [] }, rowCount: { value: 0 } });
  const changed = () => ({ changes: 0, lastInsertRowid: 0, lastID: 0 });
  const none = (): undefined => undefined;
  const answers = {
    all: rows,
    iterate: rows,
    query: rows,
    execute: rows,
    get: none,
    each: none,
    exec: none,
    run: changed,
  };
  const methods = (prepared: unknown[]) =>
    Object.entries(answers).map(([name, answer]) => {
      const method = (...args: unknown[]): unknown => {
        emit(sqlEvent([...prepared, ...args]), attribute());
        const callback = args.at(-1);
        if (typeof callback === "function") process.nextTick(() => callback.call(changed(), null, answer()));
        if (name !== "query" && name !== "execute") return answer();
        return Object.assign(Promise.resolve(Object.assign([[], []], { rows: [], rowCount: 0 })), { rows: [] });
      };
      return [name, method];
    });
  const prepare = (text: unknown): object => {
    const bound = [text];
    const bind = (...args: unknown[]) => bound.push(...args) && statement;
    const self = () => statement;
    const statement: object = { ...Object.fromEntries(methods(bound)), bind, pluck: self, raw: self, finalize: none };
    return statement;
  };
  const serialize = (work: unknown) => (field(work, "call") ? (work as Callable)() : undefined);
  const transaction = (work: unknown) => work;
  const fake = { ...Object.fromEntries(methods([])), prepare, serialize, transaction, close: none, pragma: rows };
  fakes.set(fake, { $type: "Database", fields: {} });
  return fake;
}
