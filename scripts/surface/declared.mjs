import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { parse } from "yaml";
import { readTypeFacts } from "./types.mjs";

/** What a built checkout declares: all of its surface that can be read without running a command on a project. */
export async function readDeclaredSurface(root) {
  const read = (path) => readFileSync(join(root, path), "utf8");
  const load = (path) => import(pathToFileURL(join(root, path)).href);
  const { bin, exports } = JSON.parse(read("package.json"));
  const library = await load(exports["."].default);
  const help = execFileSync(process.execPath, [join(root, bin.overclaim), "--help"], { encoding: "utf8", env: {} });
  const commands = listHelpFacts(help);
  for (const row of (await load("dist/cli/commands.js")).COMMANDS) {
    const command = new Command(row.name);
    (await row.load()).define(command);
    commands.push(...listCommandFacts(command));
  }
  return {
    exports: [
      ...Object.keys(exports).map((path) => ["package.json", path]),
      ...Object.entries(library).map(([name, value]) => ["overclaim", `${name}:${typeof value}`]),
    ],
    types: readTypeFacts(join(root, exports["."].types), root),
    commands,
    schemas: readdirSync(join(root, "schemas")).flatMap((name) =>
      listSchemaFacts(name, JSON.parse(read(`schemas/${name}`))),
    ),
    action: listActionFacts(parse(read("action.yml"))),
  };
}

/** The commands and flags that begin a line of the program's own help. */
function listHelpFacts(help) {
  const terms = [...help.matchAll(/^ {2}(-\w, --[\w-]+|[a-z]+) {2}/gm)].flatMap(([, term]) => term.split(", "));
  return terms.map((term) => ["overclaim", term]);
}

/** Arguments go by position, and a flag's value by its brackets, since their names are only help text. */
export function listCommandFacts(command) {
  const describe = (name, { argChoices = [], defaultValue, variadic }, isOptional) => [
    name,
    ...(isOptional ? [`${name} is optional`] : []),
    ...(variadic ? [`${name} takes several`] : []),
    ...(defaultValue === undefined ? [] : [`${name} defaults to ${JSON.stringify(defaultValue)}`]),
    ...argChoices.map((choice) => `${name} accepts ${choice}`),
  ];
  const items = [
    ...command.registeredArguments.flatMap((argument, at) =>
      describe(`argument ${at + 1}`, argument, !argument.required),
    ),
    ...command.options.flatMap((option) =>
      [option.short, option.long]
        .filter(Boolean)
        .flatMap((flag) => describe(option.required ? `${flag} <>` : flag, option, !option.mandatory)),
    ),
  ];
  return items.map((item) => [command.name(), item]);
}

/** Every field of a JSON Schema, with the types and the values that it allows. */
export function listSchemaFacts(name, root) {
  function* walk(schema, place, step, refs) {
    if (typeof schema !== "object") return;
    if (schema.$ref && !refs.includes(schema.$ref)) {
      const keys = schema.$ref.split("/").slice(1);
      const target = keys.reduce((parent, key) => parent[key], root);
      yield* walk(target, place, step, [...refs, schema.$ref]);
    }
    const values = "const" in schema ? [schema.const] : schema.enum;
    for (const allowed of values?.map((value) => JSON.stringify(value)) ?? [schema.type ?? []].flat()) {
      yield [place, `${step}:${allowed}`];
    }
    const variants = ["anyOf", "oneOf", "allOf", "then", "else"].flatMap((keyword) => schema[keyword] ?? []);
    for (const variant of variants) yield* walk(variant, place, step, refs);
    for (const item of [schema.items ?? []].flat()) yield* walk(item, place, `${step}[]`, refs);
    for (const [key, field] of Object.entries(schema.properties ?? {})) {
      yield [place + step, `.${key}`];
      yield* walk(field, place + step, `.${key}`, refs);
    }
    yield* walk(schema.additionalProperties, place + step, ".*", refs);
    yield* walk(schema.propertyNames, place + step, " keys", refs);
  }
  return [...walk(root, "schemas/", name, [])];
}

export function listActionFacts({ inputs, outputs }) {
  return [
    ...Object.entries(inputs).flatMap(([name, input]) => [
      ["inputs", name],
      ...(input.required ? [] : [["inputs", `${name} is optional`]]),
      ...("default" in input ? [["inputs", `${name} defaults to ${input.default}`]] : []),
    ]),
    ...Object.keys(outputs).map((name) => ["outputs", name]),
  ];
}
