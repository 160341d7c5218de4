import { jsonrepair } from "jsonrepair";
import { type Fields, fieldsOf, parseJson } from "../../../input/json.ts";
import { readTreeFile } from "../tree.ts";

/** Comments and trailing commas are allowed. A file that cannot be read sets nothing. */
export function readJsonConfig(folder: string, file: string): Fields {
  const text = readTreeFile(folder, file);
  try {
    return fieldsOf(parseJson(text) ?? JSON.parse(jsonrepair(text)));
  } catch {
    return {};
  }
}
