import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Ajv, type ValidateFunction } from "ajv";
import glob from "fast-glob";
import { parse } from "yaml";
import { root } from "./needs.ts";

const compiled = new Map<string, ValidateFunction>();

/** What a validator finds wrong with a value, under one of the published schemas. */
export function faults(name: string, value: unknown): string[] {
  return faultsUnder(join(root, "schemas", `${name}.json`), value);
}

/** The same for a YAML file, under the schema that its first line gives an editor. */
export function editorFaults(file: string): string[] {
  const text = readFileSync(file, "utf8");
  const [, schema] = /^# yaml-language-server: \$schema=(\.\S+)\n/.exec(text) ?? [];
  if (!schema) return [`${file} must begin with: # yaml-language-server: $schema=RELATIVE_PATH`];
  return faultsUnder(resolve(dirname(file), schema), parse(text, { merge: true })).map((fault) => `${file}: ${fault}`);
}

/** The faults of each file of an output folder that has a schema, by path. */
export function outFaults(out: string): Record<string, string[]> {
  const files = glob.sync(["{run,summary}.json", "attempts/*/*/*/{attempt,score}.json"], { cwd: out });
  const check = (file: string) => faults(basename(file, ".json"), JSON.parse(readFileSync(join(out, file), "utf8")));
  return Object.fromEntries(files.map((file) => [file, check(file)]));
}

function faultsUnder(path: string, value: unknown): string[] {
  const validate =
    compiled.get(path) ??
    new Ajv({ allErrors: true, strictTypes: false, strictTuples: false }).compile(
      JSON.parse(readFileSync(path, "utf8")),
    );
  compiled.set(path, validate);
  return validate(value) ? [] : (validate.errors ?? []).map((error) => `${error.instancePath} ${error.message}`);
}
