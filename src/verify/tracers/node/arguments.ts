import fs from "node:fs";
import { dirname, resolve } from "node:path";
import { Readable } from "node:stream";
import { emit } from "./events.ts";
import { type Callable, field } from "./hook.ts";
import { sqlEvent } from "./sinks/packages.ts";
import { isObject, own, snapshot, standIns } from "./value.ts";
import { whereOf } from "./where.ts";

/** A loop that reads until nothing is left must come to an end. */
const POLLS = /^(?:read|recv|next|pop|shift|poll|fetch|getToken|getNext|hasNext|hasMore)/;
const MOST_POLLS = 20;

const BUILDERS = new Map<string, (inner: unknown) => unknown>([
  ["$b64", (text) => Buffer.from(String(text), "base64")],
  ["$object", (fields) => fields],
  ["$path", (text) => text],
  ["$stream", (bytes) => Readable.from([Buffer.from(bytes as string)], { objectMode: false })],
  ["$sqlite", database],
  ["$recorder", (fields) => recorder(isObject(fields) ? fields : {})],
]);

/** Builds in place and without recursion: input may nest very deeply, and an own `__proto__` key must stay one. */
export function build(args: unknown[]): unknown[] {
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
    if (builder) holder[key] = builder(own(value, only));
  }
  return args;
}

export function plant(root: string, files: Record<string, unknown>): void {
  for (const [name, given] of Object.entries(files)) {
    const path = resolve(root, name);
    const [content] = build([given]);
    const link = own(content, "$link");
    fs.mkdirSync(own(content, "$dir") ? path : dirname(path), { recursive: true });
    if (own(content, "$dir")) continue;
    fs.rmSync(path, { force: true });
    if (typeof link === "string") fs.symlinkSync(link, path);
    else
      fs.writeFileSync(
        path,
        typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      );
  }
}

function recorder(fields: object): unknown {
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
      emit({ type: "collaborator", method, args: args.map(snapshot) }, whereOf());
      return POLLS.test(method) && ++polls > MOST_POLLS ? null : root;
    };
    const proxy = new Proxy(() => {}, traps);
    standIns.set(proxy, { $type: "recorder", fields: shown });
    return proxy;
  };
  const root: Callable = link("call", fields);
  return root;
}

/** Answers in the manner of node:sqlite, better-sqlite3, sqlite3, pg and mysql at once. */
function database(): unknown {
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
        emit(sqlEvent([...prepared, ...args]), whereOf());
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
  const standIn = { ...Object.fromEntries(methods([])), prepare, serialize, transaction, close: none, pragma: rows };
  standIns.set(standIn, { $type: "Database", fields: {} });
  return standIn;
}
