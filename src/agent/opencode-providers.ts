import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { jsonrepair } from "jsonrepair";
import { InputError, messageOf } from "../input/error.ts";
import { type Fields, fieldsOf, isRecord } from "../input/json.ts";
import { decodeText } from "../input/text.ts";
import { sizeOf } from "../transcript/lines.ts";

/** A later file overrides an earlier one. */
const FILES = ["config.json", "opencode.json", "opencode.jsonc"];

/** The `provider` section of the user's opencode config. It is part of their login: gateways, local servers and keys. */
export function readUserProviders(dir: string, home: string): { settings: Fields; secrets: string[] } {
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
  const sections = FILES.map((name) => JSON.parse(JSON.stringify(readProviders(join(dir, name))), revive));
  return { settings: sections.reduce(merge, {}), secrets };
}

function readProviders(file: string): Fields {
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
    isRecord(value) ? merge(fieldsOf(lower[key]), value) : value,
  ]);
  return { ...lower, ...Object.fromEntries(merged) };
}
