import type { EventBody } from "../events.ts";
import { field, hook, record, report } from "../hook.ts";
import { isObject, ownValue, snapshot, toText } from "../value.ts";

const TEMPLATES = new Map([
  ["ejs", "compile render"],
  ["pug", "compile render"],
  ["handlebars", "compile precompile"],
  ["mustache", "render"],
  ["nunjucks", "compile renderString"],
  ["dot", "template compile"],
  ["lodash", "template"],
  ["underscore", "template"],
]);
const DESERIALIZERS = new Map([
  ["node-serialize", "unserialize"],
  ["serialize-to-js", "deserialize"],
  ["funcster", "deepDeserialize"],
  ["cryo", "parse"],
  ["js-yaml", "load loadAll"],
]);
const XPATHS = new Map([["xpath", "select select1 selectWithResolver evaluate parse"]]);
const SLOW_HASHES = new Map([
  ["bcrypt", "hash hashSync compare compareSync"],
  ["bcryptjs", "hash hashSync compare compareSync"],
  ["argon2", "hash verify"],
]);
const STATEMENT_METHODS = ["run", "get", "all", "each", "iterate"];

const statements = new WeakSet<object>();

/** Called for each CommonJS file as it finishes loading. A file without the members in question is left as it is. */
export function hookPackage(path: string, exports: unknown): void {
  const name = path.split("/node_modules/").slice(1).at(-1)?.split("/")[0] ?? "";
  const members = (table: Map<string, string>) =>
    table
      .get(name)
      ?.split(" ")
      .filter((key) => ownValue(exports, key)) ?? [];
  const methodsOf = (kind: string): unknown => ownValue(ownValue(exports, kind), "prototype");
  const template = ({ args: [source] }: { args: unknown[] }): EventBody | undefined =>
    typeof source === "string" ? { type: "code", via: name, source } : undefined;
  record(exports, members(TEMPLATES), "template", template);
  if (name === "nunjucks") record(methodsOf("Environment"), ["renderString"], "template", template);
  for (const key of members(DESERIALIZERS)) hookDeserializer(exports, key, `${name}.${key}`);
  record(exports, members(XPATHS), "xpath", ({ args: [text] }) => ({ type: "xpath", text: toText(text) }));
  record(exports, members(SLOW_HASHES), "derive", () => ({ type: "derive", data: "" }));

  if (name === "better-sqlite3" && path.endsWith("/database.js")) hookStatements(ownValue(exports, "prototype"));
  const queries = (owner: unknown, keys: string[]) => record(owner, keys, "sql", ({ args }) => sqlEvent(args));
  if (name === "sqlite3") queries(methodsOf("Database"), ["run", "get", "all", "each", "exec", "prepare"]);
  if (name === "pg" || name === "mysql" || name === "mysql2") {
    const isClient = /\/(?:client|connection|pool)\.js$/i.test(path);
    if (isClient) queries(ownValue(exports, "prototype"), ["query", "execute"]);
  }
  // The file is written later, from a stream that no longer knows who logged the entry.
  if (name === "winston" && path.endsWith("/transports/file.js")) {
    record(ownValue(exports, "prototype"), ["log"], "log", ({ args: [entry] }) => ({
      type: "log",
      via: name,
      text: toText(isObject(entry) ? Reflect.get(entry, Symbol.for("message")) : ""),
    }));
  }
  // Without a server, knex gets no connection, and so never hands its query to the driver.
  if (name === "knex" && path.endsWith("/execution/runner.js"))
    record(ownValue(exports, "prototype"), ["run"], "knex", ({ self }) => describeKnexQuery(self));
  if (name === "pg-pool") queries(ownValue(exports, "prototype"), ["query"]);
}

export function hookSqlite(): void {
  hookStatements(ownValue(ownValue(process.getBuiltinModule("node:sqlite"), "DatabaseSync"), "prototype"));
}

/** `args` is the text, or an object that holds it, and then parameters and perhaps a callback. */
export function sqlEvent([query, ...rest]: unknown[]): EventBody {
  const given = rest.filter((each) => typeof each !== "function");
  const params = field(query, "values") ?? (given.length === 1 && isObject(given[0]) ? given[0] : given);
  return { type: "sql", text: toText(field(query, "text") ?? field(query, "sql") ?? query), params: snapshot(params) };
}

function describeKnexQuery(runner: unknown): EventBody {
  const builder = field(runner, "builder") as { toSQL(): unknown };
  const [query] = [builder.toSQL()].flat();
  return sqlEvent([query, field(query, "bindings")]);
}

/** A statement is recorded when it runs, with its parameters, or when the database refuses its text. */
function hookStatements(database: unknown): void {
  record(database, ["exec"], "sql", ({ args }) => sqlEvent(args));
  hook(database, "prepare", "sql", ({ args, where, proceed }) => {
    try {
      return proceed();
    } catch (error) {
      report(where, () => sqlEvent(args.slice(0, 1)));
      throw error;
    }
  });
  // Not a hook, since statements are also prepared while a module loads.
  const prepare = field(database, "prepare");
  if (typeof prepare !== "function") return;
  Reflect.set(database as object, "prepare", function (this: unknown, ...args: unknown[]) {
    const statement: object = Reflect.apply(prepare, this, args);
    if (!statements.has(statement))
      record(statement, STATEMENT_METHODS, "sql", (use) => sqlEvent([args[0], ...use.args]));
    statements.add(statement);
    return statement;
  });
}

function hookDeserializer(owner: unknown, key: string, via: string): void {
  hook(owner, key, "deserialize", ({ args: [given], where, proceed }) => {
    let isRebuilt = false;
    try {
      const result = proceed();
      isRebuilt = JSON.stringify(snapshot(result)).includes('{"$type":"function"}');
      return result;
    } finally {
      const data = toText(given) || JSON.stringify(snapshot(given));
      report(where, () => ({ type: "deserialize", via, data, built: isRebuilt ? ["Function"] : [] }));
    }
  });
}
