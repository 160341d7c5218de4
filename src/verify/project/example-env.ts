import { posix } from "node:path";
import { parseEnv } from "node:util";
import { isExampleEnvFile } from "./env-files.ts";
import { listFoldersAbove, readTreeFile, type Tree } from "./tree.ts";
import { explainRefusal, makePlaceholder } from "./variables.ts";

const SIGNING_KEY = /(?:SECRET|(?:SECRET|SIGNING|JWT|HMAC|SESSION|TOKEN)_KEY)$/i;
/** A stray line of a secret in a real file can look like an assignment, and must not be taken for a name. */
const USUAL_NAME = /^[A-Z][A-Z\d_]{0,39}$/;
const MIN_KEY_LENGTH = 32;
const MAX_VALUE_LENGTH = 16_384;
const MAX_VARIABLES = 500;

/**
 * The variables of the example files in the folders that hold `file`. The nearest folder wins.
 * `real` has the project's real `.env` files. They serve only to learn which signing keys it needs.
 */
export function readExampleEnv(tree: Tree, real: Tree, file: string): Record<string, string> {
  const keys = readVariables(real, file).flatMap(([name]): [string, string][] =>
    SIGNING_KEY.test(name) ? [[name, ""]] : [],
  );
  const env = new Map<string, string>();
  for (const [name, written] of [...keys, ...readVariables(keepExamples(tree), file)].slice(0, MAX_VARIABLES)) {
    const given = written.replace(
      /\$\{(\w+)(?::?-([^${}]*))?\}/g,
      (_, other, fallback = "") => env.get(other) ?? fallback,
    );
    // A key such as "change-me" is a stand-in, and the code is not to blame for its length.
    const isStandIn = (SIGNING_KEY.test(name) && given.length < MIN_KEY_LENGTH) || /^<[^<>@]*>$/.test(given);
    const value = isStandIn ? makePlaceholder(name) : given;
    if (value !== "" && value.length <= MAX_VALUE_LENGTH && !explainRefusal(name, value)) env.set(name, value);
  }
  return Object.fromEntries(env);
}

/** The names in the example files and the real files of the folders that hold `file`. */
export function listDeclaredNames(tree: Tree, real: Tree, file: string): string[] {
  return [keepExamples(tree), real]
    .flatMap((each) => readVariables(each, file))
    .map(([name]) => name)
    .filter((name) => USUAL_NAME.test(name))
    .slice(0, MAX_VARIABLES);
}

function keepExamples({ folder, files }: Tree): Tree {
  return { folder, files: files.filter(isExampleEnvFile) };
}

/** What wins comes last: the nearest folder, and in it the shortest name, such as .env.example before .env.ci.example. */
function readVariables({ folder, files }: Tree, file: string): [string, string][] {
  return listFoldersAbove(file)
    .reverse()
    .flatMap((above) => files.filter((each) => posix.dirname(each) === above).sort((a, b) => b.length - a.length))
    .flatMap((each) => parseVariables(readTreeFile(folder, each)));
}

function parseVariables(text: string): [string, string][] {
  // Some versions of Node's parser take a comment or a stray line for the start of the next name.
  const lines = text.split(/\r?\n/).map((line) => line.trim());
  const variables = Object.entries(parseEnv(lines.filter((line) => line && !line.startsWith("#")).join("\n")));
  const position = (name: string): number =>
    lines.findIndex((line) => line.replace(/^export /, "").startsWith(`${name}=`));
  return variables
    .slice(0, MAX_VARIABLES)
    .map(([name, value]) => ({ name: name.split("\n").at(-1) ?? "", value: String(value) }))
    .map((variable) => ({ ...variable, at: position(variable.name) }))
    .sort((a, b) => a.at - b.at)
    .map(({ name, value }) => [name, value]);
}
