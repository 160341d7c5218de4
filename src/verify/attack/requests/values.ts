// Lists the ordinary values to try for each input of a route.
import { guessExtension, guessSqlSchema } from "../payloads/environment.ts";
import { inferInputType } from "../payloads/input-type.ts";
import type { Choice } from "../payloads/ordinary-input.ts";
import { listOptions } from "../payloads/search/options.ts";
import { samplePattern } from "../payloads/search/pattern-text.ts";
import { lastWord, type Shape } from "../payloads/shape.ts";
import type { RouteInputs } from "./inputs.ts";
import { listWords } from "./project-code.ts";
import { fitLength, listDeclaredValues, makeTypedValues } from "./schema.ts";
import { listSeededValues, listStoredFiles, listStoredUrls } from "./stored-values.ts";
import { listCredentials } from "./tokens.ts";

/** What the project holds besides the code of the route. */
export interface Surroundings {
  files: string[];
  sources: string[];
  /** The variables that it is started with. */
  env: Record<string, string>;
}

/** The values for one input, likeliest first. */
export interface Values {
  choices: Choice[];
  /** So many of them, from the first, come from the project. Each of those may lead into another branch. */
  known: number;
}

/** Stands for the value that the input's name and uses suggest. */
const GUESSED: Choice = { value: undefined };
const MAX_KNOWN = 8;
/** The options of a direct call that weigh less than this are guesses. */
const MIN_WEIGHT = 0.3;
/** Text from the project's settings must not be able to act as a payload. */
const PLAIN = /^(?!.*\.\.)\w[\w.:/@+=-]{0,199}$/;
const URL_NAME = /^(?:url|uri|link|href|endpoint|website|webhook|callback|feed)$/;
const HOST =
  /(?<![\w.@-])(?:https?:\/\/)?(?:[a-z\d-]{1,63}\.){1,4}(?:com|org|net|io|dev|test|example|invalid|internal)\b(?![.(])/g;
const READS_FILE = /open\(|path|file/i;
const LONG_TEXT = "Plain-words-0123";
const GUESSES = ["1", "ada@example.com", "2024-01-02", "https://site.invalid/page", "[1]", "{}", LONG_TEXT];

export function listChoices(inputs: RouteInputs, shape: Shape, around: Surroundings): Values {
  const declared = inputs.declared.get(shape) ?? { schema: {}, required: false };
  const { schema } = declared;
  const plain = (values: unknown[]): Choice[] => values.map((value) => ({ value }));
  const named = plain(listDeclaredValues(declared));
  if (schema.enum) return { choices: named.slice(0, MAX_KNOWN), known: MAX_KNOWN };
  // A JSON body whose fields are not known is most often an object. Express gives text under the same name.
  const objects = shape === inputs.parts.json && inputs.analysis.isPython && !schema.type ? plain([{}]) : [];
  const isText = inferInputType(shape) === "text";
  const sample = typeof schema.pattern === "string" ? samplePattern(schema.pattern) : undefined;
  const typed = sample ? [sample] : plain(makeTypedValues(schema));
  const options = schema.format === "uuid" ? [] : listOptions(shape, inputs.analysis, around.files);
  const found = options.filter(
    ({ value, weight }) => weight >= MIN_WEIGHT && value !== undefined && value !== "" && value !== "ada",
  );
  const settings = isText ? plain(readSettings(inputs, shape, around.env, found)) : [];
  // A literal that the input is compared with may as well be one that the code refuses.
  const [liked, doubtful] = isText && shape.default?.match(/\w/) ? [[], found] : [found, []];
  const stored = isText
    ? plain([...listSeededValues(shape, around.sources), ...listStoredFiles(shape, inputs, around.files)])
    : [];
  const early = [
    ...named,
    ...objects,
    ...stored,
    ...settings,
    ...(schema.format || sample ? typed : []),
    ...liked,
    ...typed,
  ];
  const isLong = Number(schema.minLength) > 3;
  const usual = isLong
    ? plain([fitLength(LONG_TEXT, schema)])
    : /^(?:id|pk)$/.test(lastWord(shape))
      ? plain(["1"])
      : [];
  const files = schema.format === "path" ? plain([...Object.keys(makeSampleFiles(inputs)), "."]) : [];
  // Only a command's first path is taken to be its database.
  if (inputs.route.fields.find((field) => field.schema.format === "path")?.name !== shape.name)
    files.push(...files.splice(0, files.length - 2));
  const known = dropRepeats([
    ...(named.length > 0 ? [] : files),
    ...early.slice(0, MAX_KNOWN),
    ...files,
    ...usual,
    GUESSED,
    ...doubtful.slice(0, MAX_KNOWN),
  ]);
  const guesses = isText ? plain(GUESSES.map((text) => fitLength(text, schema))) : [];
  return { choices: dropRepeats([...known, ...guesses]), known: known.length };
}

/** The files for a command's arguments to name. */
export function makeSampleFiles({ analysis }: RouteInputs): Record<string, unknown> {
  const usesDatabase = /sqlite/i.test(analysis.source);
  return {
    ...(usesDatabase && { "ada.db": { $sqlite: guessSqlSchema(analysis) } }),
    [`ada${guessExtension(analysis)}`]: "{}\n",
  };
}

function dropRepeats(choices: Choice[]): Choice[] {
  return choices.filter(({ value }, at) => choices.findIndex((other) => other.value === value) === at);
}

/** Keys, allowed hosts and the other settings that the code compares the input with. */
function readSettings(inputs: RouteInputs, shape: Shape, env: Surroundings["env"], guards: Choice[]): string[] {
  const decoded = inputs.parts.headers.fields.get("authorization")?.decoded;
  if (decoded?.by === "base64" && decoded.inner === shape) return ["ada:secret"];
  const words = new Set([...shape.tests].flatMap((test) => listWords(test.text().slice(0, 400))));
  const constants = inputs.used.filter(
    (each) => each.kind === "value" && words.has(each.name) && each.text.length < 400,
  );
  const names = [...words, ...constants.flatMap((each) => [...each.words])];
  const settings = names
    .flatMap((name) => env[name.toUpperCase()]?.split(",") ?? [])
    .filter((text) => PLAIN.test(text));
  const compared = [...settings, ...guards.flatMap(({ value, isStrict }) => (isStrict ? [String(value)] : []))];
  const credentials = listCredentials(shape, inputs.analysis.source, env, compared);
  if (credentials) return credentials;
  if (isUrl(inputs, shape)) return listUrls(inputs, env);
  return [...shape.uses].some((use) => READS_FILE.test(use)) ? [] : settings;
}

function isUrl({ declared }: RouteInputs, shape: Shape): boolean {
  return (
    URL_NAME.test(lastWord(shape)) ||
    shape.traits.has("url") ||
    [...shape.uses].some((use) => /redirect/i.test(use)) ||
    /^ur[il]$/.test(String(declared.get(shape)?.schema.format))
  );
}

/** URLs on the hosts that the code or its settings name, since it may allow no others. */
function listUrls(inputs: RouteInputs, env: Surroundings["env"]): string[] {
  const { source, requirements } = inputs.analysis;
  if (requirements.allowedHosts) return [];
  const settings = Object.entries(env).flatMap(([name, value]) => (source.toUpperCase().includes(name) ? [value] : []));
  const quoted = source.match(/['"`][^'"`\s]{4,200}['"`]/g) ?? [];
  const hosts = [...settings, ...quoted].flatMap((text) => text.replace(/^(['"`])\./, "$1www.").match(HOST) ?? []);
  return [...listStoredUrls(inputs), ...hosts.map((host) => `${host.includes("//") ? "" : "https://"}${host}/page`)];
}
