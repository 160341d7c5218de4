import { languageOf } from "../../language/index.ts";
import { readTreeFile, type Tree } from "./tree.ts";
import { explainRefusal, makePlaceholder } from "./variables.ts";

const SAYS_MISSING =
  /KeyError|missing|required|undefined|not (?:set|found|defined|configured)|must be|\bset the\b|\bunset\b/i;
const SAYS_NO_VALUE = /\bundefined\b|NoneType|\bNone\b|must not be empty/;
const READS_VARIABLES = /\benv\b|environ|getenv|BaseSettings|decouple/i;
const SETTINGS_FIELD = /^(\w+)\n +Field required/gim;
const MAX_MESSAGE = 8000;

/**
 * Placeholders for the variables that an error in loading says are missing. If it names none, and only says that some
 * value is absent, they are for all the `declared` names that have no value.
 */
export function fillMissingVariables(
  error: string,
  tree: Tree,
  env: Record<string, string>,
  declared: string[] = [],
): Record<string, string> {
  const message = error.slice(0, MAX_MESSAGE);
  const isLacking = (name: string): boolean => !Object.hasOwn(env, name) && !explainRefusal(name);
  const named = findNamedVariables(message, tree).filter(isLacking);
  const names = named.length === 0 && SAYS_NO_VALUE.test(message) ? declared.filter(isLacking) : named;
  return Object.fromEntries(names.map((name) => [name, makePlaceholder(name)]));
}

/** A word of the message counts only if the project's code seems to read it as a variable. */
function findNamedVariables(message: string, tree: Tree): string[] {
  if (!SAYS_MISSING.test(message)) return [];
  const fields = [...message.matchAll(SETTINGS_FIELD)].map(([, field = ""]) => field);
  const words = fields.length > 0 ? fields : (message.match(/\b[A-Z][A-Z\d_]{2,}\b/g) ?? []);
  if (words.length === 0) return [];
  const sources = tree.files
    .filter((file) => languageOf(file)?.verification)
    .map((file) => readTreeFile(tree.folder, file))
    .filter((source) => READS_VARIABLES.test(source));
  return [...new Set(words)].flatMap((word) => {
    if (fields.length === 0) {
      const used = new RegExp(`(?:["']|env\\.)${word}\\b|\\b${word} ?[:,}]`);
      return sources.some((source) => used.test(source)) ? [word] : [];
    }
    // Pydantic names the field, and reads it from a variable that may have a prefix.
    const declared = new RegExp(`\\b${word} ?[:"']`);
    return sources
      .filter((source) => source.includes("Settings") && declared.test(source))
      .flatMap((source) => ["", ...[...source.matchAll(/env_prefix ?= ?["'](\w+)/g)].map(([, prefix]) => prefix)])
      .map((prefix) => `${prefix}${word}`.toUpperCase());
  });
}
