import { existsSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import type { View } from "./sandbox.ts";

/** Variables that only tell where a language's tools are. */
const TOOL_VARIABLES =
  /^(PATH|LANG|LC_ALL|VIRTUAL_ENV|CONDA_PREFIX|PYENV_\w+|ASDF_\w+|MISE_DATA_DIR|VOLTA_HOME|NODE_PATH|PYTHONPATH)$/;

/** For code that is not the user's to trust: none of their variables, and a HOME of its own. */
export function clearedEnvironment(home: string): Record<string, string> {
  const kept = Object.entries(process.env).filter((pair): pair is [string, string] => TOOL_VARIABLES.test(pair[0]));
  return { ...Object.fromEntries(kept), HOME: home, CI: "true", NO_COLOR: "1", PYTHONDONTWRITEBYTECODE: "1" };
}

/** A view with empty temporary folders, in which the user's tools and this package still run, wherever they lie. */
export function toolView(): View {
  const own = resolve(import.meta.dirname, "../..");
  const folders = [...(process.env.PATH ?? "").split(delimiter), dirname(process.execPath)].filter((dir) =>
    isAbsolute(dir),
  );
  const prefixes = folders.map((dir) => (basename(dir) === "bin" ? dirname(dir) : dir));
  const real = (paths: string[]): string[] =>
    paths.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  const scratch = real(["/tmp", "/var/tmp", "/run", tmpdir()]);
  const packages = /^.*?\/node_modules(?=\/)/.exec(own)?.[0] ?? join(own, "node_modules");
  const shown = real([homedir(), ...prefixes, own, packages]).filter((path) => !scratch.includes(path));
  return { scratch, veiled: [], shown, hidden: [], writable: [] };
}
