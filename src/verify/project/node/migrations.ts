import { fieldsOf } from "../../../input/json.ts";
import type { Tree } from "../tree.ts";
import { readJsonConfig } from "./config-file.ts";

const SCRIPT_NAME = /^(?:db[:-])?migrat(?:e|ions?)(?:[:-](?:latest|up|run|deploy))?$/;
const SQLITE_DRIVERS = ["better-sqlite3", "sqlite3", "@libsql/client"];

/** The script of package.json that creates the tables, if the project can use SQLite. No other database is in reach. */
export function findMigrationScript({ folder }: Tree): string | undefined {
  const { scripts, dependencies, devDependencies } = readJsonConfig(folder, "package.json");
  const packages = { ...fieldsOf(dependencies), ...fieldsOf(devDependencies) };
  const script = Object.entries(fieldsOf(scripts)).find(([name]) => SCRIPT_NAME.test(name))?.[1];
  return typeof script === "string" && SQLITE_DRIVERS.some((name) => name in packages) ? script : undefined;
}
