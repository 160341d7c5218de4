import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { jsonrepair } from "jsonrepair";
import { InputError, messageOf } from "../input/error.ts";
import { decodeText } from "../input/text.ts";
import { type Fields, fieldsOf, isFields } from "../transcript/json.ts";
import { sizeOf } from "../transcript/lines.ts";

/** In rising rank. */
const FILES = ["config.json", "opencode.json", "opencode.jsonc"];

/** The `provider` section of the user's opencode config. It is part of their login: gateways, local servers and keys. */
export function savedProviders(dir: string, home: string): { settings: Fields; secrets: string[] } {
  const secrets: string[] = [];
  // A `{file:…}` reference leads nowhere from a private HOME, so it is filled in here.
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
  const sections = FILES.map((name) => JSON.parse(JSON.stringify(providersIn(join(dir, name))), revive));
  return { settings: sections.reduce(merge, {}), secrets };
}

function providersIn(file: string): Fields {
  if (sizeOf(file) === 0) return {};
  try {
    const text = decodeText(readFileSync(file));
    return text.trim() === "" ? {} : fieldsOf(fieldsOf(JSON.parse(jsonrepair(text))).provider);
  } catch (error) {
    throw new InputError({ file, message: `its providers cannot be read (${messageOf(error)}). Correct the file.` });
  }
}

function merge(lower: Fields, higher: Fields): Fields {
  const merged = Object.entries(higher).map(([key, value]) => [
    key,
    isFields(value) ? merge(fieldsOf(lower[key]), value) : value,
  ]);
  return { ...lower, ...Object.fromEntries(merged) };
}
