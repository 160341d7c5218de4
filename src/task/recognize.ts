import { parse } from "yaml";
import { MAX_DOCUMENT_BYTES } from "../input/document.ts";
import { isRecord } from "../input/json.ts";
import { cleanPastedText } from "../input/pasted.ts";

const SPEC_KEYS = ["id", "fixture", "prompt", "defects"];

/** The config, or a schema that `init` or `plant` wrote for editors. */
export function isConfigName(name: string): boolean {
  return /^overclaim\.(config\.(ya?ml|json)|(task|config)\.schema\.json)$/i.test(name);
}

/** Whether this is one of overclaim's own files, which may hold answers. `text` is empty for a binary file. */
export function isOwnFile(path: string, content: Buffer, text: string): boolean {
  // The name's ending also covers a backup, such as task.yaml~ or task.yaml.orig.
  return /\.(ya?ml|json)\b[^/]*$/i.test(path) && content.length <= MAX_DOCUMENT_BYTES && isSpec(text);
}

/** Lenient, so that a spec with a mistake in it is reported and not passed over. */
export function mayBeSpec(text: string): boolean {
  return findSpecKeys(text).length >= 2;
}

/** Strict, so that a fixture does not lose data that happens to have an `id` and a `prompt`. */
export function isSpec(text: string): boolean {
  if (!text.includes("fixture") && !text.includes("defects")) return false;
  return findSpecKeys(text).filter((key) => key !== "id").length >= 2;
}

function findSpecKeys(raw: string): string[] {
  if (SPEC_KEYS.filter((key) => raw.includes(key)).length < 2) return [];
  const text = cleanPastedText(raw);
  try {
    const isJson = text.trimStart().startsWith("{");
    if (isJson || text.length <= MAX_DOCUMENT_BYTES) {
      const value: unknown = isJson ? JSON.parse(text) : parse(text, { merge: true, logLevel: "error" });
      return isRecord(value) ? SPEC_KEYS.filter((key) => key in value) : [];
    }
  } catch {
    // For a file that does not parse, search the text for the keys.
  }
  return SPEC_KEYS.filter((key) => new RegExp(`^${key} ?:|"${key}" ?:`, "m").test(text));
}
