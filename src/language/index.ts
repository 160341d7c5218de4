import { extname } from "node:path";
import { RUNTIME_NAMES } from "./definition.ts";
import { go } from "./go.ts";
import { java } from "./java.ts";
import { javascript } from "./javascript.ts";
import type { Language } from "./language.ts";
import { python } from "./python.ts";
import { rust } from "./rust.ts";
import { typescript } from "./typescript.ts";

/** To add a language, write a file that exports a `Language`, and list it here. */
export const LANGUAGES: Language[] = [javascript, typescript, python, go, java, rust];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ extensions }) => extname(path) in extensions);
}

export function grammarOf(path: string): string | undefined {
  return languageOf(path)?.extensions[extname(path)];
}

/** The languages that `plant` mutates, for a message: "A, B or C". */
export function listPlantableLanguages(): string {
  return listNames(LANGUAGES);
}

/** The languages that `verify` runs, grouped by runtime, for a message. */
export function listVerifiableLanguages(): string {
  return listNames(
    RUNTIME_NAMES.flatMap((runtime) => LANGUAGES.filter(({ verification }) => verification?.runtime === runtime)),
  );
}

function listNames(languages: Language[]): string {
  return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(languages.map(({ name }) => name));
}
