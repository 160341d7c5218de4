import { extname } from "node:path";
import { parseAllDocuments } from "yaml";
import { InputError, tryOrUndefined } from "../../../input/error.ts";
import { languageOf } from "../../../language/index.ts";
import { isWellFormed, loadParser } from "../../../language/syntax.ts";
import type { DefectSpec } from "../spec.ts";

interface Format {
  name: string;
  parses(text: string): boolean;
}

const json: Format = { name: "JSON", parses: (text) => tryOrUndefined(() => JSON.parse(text)) !== undefined };
const yaml: Format = {
  name: "YAML",
  // Most programs take the last of two equal keys, so planting one is a fair defect.
  parses: (text) => parseAllDocuments(text, { uniqueKeys: false }).every(({ errors }) => errors.length === 0),
};
const DATA_FORMATS: Record<string, Format> = { ".json": json, ".yaml": yaml, ".yml": yaml };

/** A warning if the file parses as `clean`, and does not with this defect planted. */
export async function findParseFailure(
  { file, find, replace = "" }: DefectSpec,
  clean: string,
): Promise<string | undefined> {
  if (find === undefined) return undefined;
  const format = await loadFormat(file);
  if (!format || format.parses(clean.replace(find, () => replace)) || !format.parses(clean)) return undefined;
  return `it leaves ${file} invalid as ${format.name}, so a parser finds it without any review. Correct "replace", or plant another fault.`;
}

async function loadFormat(path: string): Promise<Format | undefined> {
  const language = languageOf(path);
  if (!language) return DATA_FORMATS[extname(path)];
  try {
    const parse = await loadParser();
    return { name: language.name, parses: (text) => isWellFormed(parse, path, text) };
  } catch (error) {
    // The parser is an optional native package, and a task is valid without it.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
