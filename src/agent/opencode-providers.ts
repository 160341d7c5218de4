import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { jsonrepair } from "jsonrepair";
import { InputError, messageOf } from "../input/error.ts";
import { type Fields, fieldsOf } from "../input/json.ts";
import { decodeText } from "../input/text.ts";
import { sizeOf } from "../transcript/lines.ts";
import { mergeSettings } from "./settings.ts";

/** A later file overrides an earlier one. */
export const SETTINGS_FILES = ["config.json", "opencode.json", "opencode.jsonc"];

/**
 * The providers in the user's opencode config, under `provider` as opencode 1 writes them and under `providers` as
 * opencode 2 does. They are part of the login: gateways, local servers and keys.
 */
export function readUserProviders(
  dir: string,
  home: string,
  names = SETTINGS_FILES,
): { settings: Fields; secrets: string[] } {
  const secrets: string[] = [];
  // A `{file:…}` reference would not resolve from a private HOME, so it is replaced by the file's text.
  const revive = (name: string, value: unknown): unknown => {
    if (typeof value !== "string") return value;
    const text = value.replace(/\{file:([^{}]+)\}/g, (reference, given: string) => {
      const path = given.startsWith("~/") ? join(home, given.slice(2)) : resolve(dir, given);
      return sizeOf(path) > 0 ? readFileSync(path, "utf8").trim() : reference;
    });
    const secret = text.replace(/^(Bearer|Basic) /, "");
    if (/key|token|secret|authorization/i.test(name) && secret.length >= 16) secrets.push(secret);
    return text;
  };
  const sections = names.map((name) => {
    const file = resolve(dir, name);
    const { provider, providers } = sizeOf(file) === 0 ? {} : parseSettings(decodeText(readFileSync(file)), file);
    return JSON.parse(JSON.stringify({ provider, providers }), revive);
  });
  return { settings: sections.reduce(mergeSettings, {}), secrets };
}

/** The configs that variables name. opencode loads them in this order, after the user's own. */
export function readNamedConfigs(env: Record<string, string>, home: string): Fields[] {
  const { OPENCODE_CONFIG: file, OPENCODE_CONFIG_DIR: dir } = env;
  return [
    ...(file ? [readUserProviders(dirname(file), home, [basename(file)]).settings] : []),
    ...(dir ? [readUserProviders(dir, home).settings] : []),
    readInlineConfig(env),
  ];
}

export function readInlineConfig(env: Record<string, string>): Fields {
  return parseSettings(env.OPENCODE_CONFIG_CONTENT ?? "", "OPENCODE_CONFIG_CONTENT");
}

/** `source` names the file or variable that holds the text. */
function parseSettings(text: string, source: string): Fields {
  try {
    return text.trim() === "" ? {} : fieldsOf(JSON.parse(jsonrepair(text)));
  } catch (error) {
    throw new InputError({ file: source, message: `its settings cannot be read (${messageOf(error)}). Correct them.` });
  }
}
