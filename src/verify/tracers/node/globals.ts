import fs from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";
import { findScopes, findSetting } from "../../project/node/settings.ts";
import type { LoadedProject } from "./compiled.ts";

export const BROWSER_NAMES =
  "window|document|navigator|location|localStorage|sessionStorage|DOMParser|(?:HTML|SVG)\\w*Element";
/** Node has its own of these, which the browser's nodes do not accept. */
const REPLACED = ["Event", "EventTarget", "CustomEvent", "navigator", "localStorage", "sessionStorage"];
const PAGE = { url: "http://localhost/", pretendToBeVisual: true };

/** Why the browser environment that the project names is missing. */
export const browser: { isTried: boolean; failure?: string } = { isTried: false };

/** A constant whose value the config computes is taken from the variable of its name, if that is set. */
export function defineConstants({ root, scopes, targetPath }: LoadedProject): void {
  const all = findScopes(scopes, relative(root, targetPath)).flatMap(({ constants = {} }) => Object.entries(constants));
  for (const [name, constant] of all) {
    const variable = /\.env\.(\w+)$/.exec(name)?.[1];
    const given = process.env[name];
    if (variable && constant) process.env[variable] ??= String(constant.value);
    if (variable || name in globalThis) continue;
    if (given !== undefined) Reflect.set(globalThis, name, parseValue(given));
    else if (constant) Reflect.set(globalThis, name, constant.value);
  }
}

/** Whether the target's own file uses a browser's globals. */
export function usesBrowser({ targetPath }: LoadedProject): boolean {
  const code = fs.readFileSync(targetPath, "utf8").replace(/^[ \t]*(?:\/\/|\/?\*).*/gm, "");
  return new RegExp(`(?<![\\w.$/-])(?:${BROWSER_NAMES})\\.\\w|(?:new|instanceof|typeof) (?:${BROWSER_NAMES})\\b`).test(
    code,
  );
}

/** Adds the globals of the browser environment that the project's tests use. True if this call added them. */
export function installBrowser({ root, scopes, targetPath }: LoadedProject): boolean {
  const name = findSetting(scopes, relative(root, targetPath), "browser");
  if (!name || browser.isTried) return false;
  browser.isTried = true;
  try {
    const library = createRequire(targetPath)(name);
    const window = name === "jsdom" ? new library.JSDOM("<!doctype html>", PAGE).window : new library.Window(PAGE);
    for (const key of new Set([...Object.getOwnPropertyNames(window), "window", "document", "location", ...REPLACED])) {
      if (key.startsWith("_") || (Object.hasOwn(globalThis, key) && !REPLACED.includes(key))) continue;
      Object.defineProperty(globalThis, key, { value: window[key], configurable: true, writable: true });
    }
    return true;
  } catch (error) {
    browser.failure = `${name} did not load on Node ${process.versions.node}: ${String(error).split("\n")[0]}`;
    return false;
  }
}

function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
