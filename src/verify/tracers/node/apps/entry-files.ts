import fs from "node:fs";
import Module from "node:module";
import { dirname, join } from "node:path";
import { run } from "../attribution.ts";
import { field } from "../hook.ts";
import { callMethod } from "./packages.ts";

const ENDINGS = ["", ".ts", ".js", ".mjs", ".cjs", ".mts"];
const USUAL_ENTRIES = ["server", "index", "main"];
const SCRIPT_FILE = /\.[cm]?[jt]s$|(?:^|\/)bin\/[\w-]+$/;

/**
 * The file that seems to start the application of `appFile`, if there is one: that of the package's start script, or
 * one beside it that listens. It is loaded first, since it gives a factory its arguments and may add routes.
 */
export function findEntryFile(appFile: string): string | undefined {
  const { folder, manifest } = findPackage(appFile);
  const scripts = ["start", "dev"].map((name) => String(field(field(manifest, "scripts"), name) ?? ""));
  const named = scripts.flatMap((script) => script.split(/[\s"']+/)).filter((word) => SCRIPT_FILE.test(word));
  const beside = [dirname(appFile), folder].flatMap((each) => USUAL_ENTRIES.map((name) => join(each, name)));
  return [...named.map((name) => join(folder, name)), appFile, ...beside]
    .map(findSourceFile)
    .find((file) => file && /\.listen\(/.test(fs.readFileSync(join(run.root, file), "utf8")));
}

/** Whether the file starts a server behind a test such as `require.main === module`. */
export function startsOnlyAsMain(file: string): boolean {
  const source = fs.readFileSync(join(run.root, file), "utf8");
  return /\brequire\.main\b/.test(source) && /\.listen\(/.test(source);
}

export function loadAsMain(path: string): void {
  const main = new Module(".");
  Reflect.set(process, "mainModule", main);
  callMethod(main, "load", path);
}

/** The file that a path from the workspace stands for, which may lack its ending. */
export function findSourceFile(path: string): string | undefined {
  return [path, join(path, "index")]
    .flatMap((stem) => ENDINGS.map((ending) => join(stem + ending)))
    .find((file) => fs.existsSync(join(run.root, file)) && fs.statSync(join(run.root, file)).isFile());
}

/** The nearest package.json above a file, and its folder. */
export function findPackage(file: string): { folder: string; manifest: unknown } {
  const folder = dirname(file);
  try {
    return { folder, manifest: JSON.parse(fs.readFileSync(join(run.root, folder, "package.json"), "utf8")) };
  } catch {
    return folder === dirname(folder) ? { folder, manifest: undefined } : findPackage(folder);
  }
}
