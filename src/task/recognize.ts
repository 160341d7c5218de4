import { constants, gunzipSync } from "node:zlib";
import { parse } from "yaml";
import { MAX_DOCUMENT_BYTES } from "../input/document.ts";
import { tryOrUndefined } from "../input/error.ts";
import { isRecord } from "../input/json.ts";
import { cleanPastedText } from "../input/pasted.ts";
import { decodeText, isBinary } from "../input/text.ts";
import { isOutput, START_LENGTH } from "./output-marks.ts";

const SPEC_KEYS = ["id", "fixture", "prompt", "defects"];
/** Comments, then a first field. It spares the YAML parser nearly all source code. */
const SPEC_START = /^(?:\s*(?:#[^\n]*|---\r?)\n)*\s*(?:\{\s*)?["']?[\w$]+["']? ?:/;
const PACKED_BYTES = 256 * 1024;
/** The name of an attempt's record, or the action's archive inside the zip file that GitHub makes of it. */
const PACKED_NAME =
  /attempts\/[^/\0]+\/[^/\0]+\/\d[\w.-]*\/(?:attempt|score)\.json|summary\.csv(?=[\s\S]{0,999}out\.tar\.gz)|out\.tar\.gz(?=[\s\S]{0,999}summary\.csv)/;

/** The config, or a schema that `init` or `plant` wrote for editors. */
export function isConfigName(name: string): boolean {
  return /^overclaim\.(config\.(ya?ml|json)|(task|config)\.schema\.json)$/i.test(name);
}

/** Whether this is one of overclaim's own files, which may hold answers. `text` is empty for a binary file. */
export function isOwnFile(path: string, content: Buffer, text: string): boolean {
  if (text === "") return isPackedOutput(content);
  return isOutput(text) || (content.length <= MAX_DOCUMENT_BYTES && holdsSpec(path, text));
}

/** The text that `isOwnFile` takes. */
export function decodeUnlessBinary(content: Buffer): string {
  return isBinary(content) ? "" : decodeText(content);
}

/** Under a name that is not YAML's or JSON's, the whole file must be a spec: source code and docs may quote one. */
function holdsSpec(path: string, text: string): boolean {
  // The name's ending also covers a backup, such as task.yaml~ or task.yaml.orig.
  if (/\.(ya?ml|json)\b[^/]*$/i.test(path)) return isSpec(text);
  if (!SPEC_START.test(text.slice(0, START_LENGTH)) || !/fixture["']? ?:/.test(text)) return false;
  const value: unknown = tryOrUndefined(() => parse(text, { merge: true, logLevel: "error" }));
  return isRecord(value) && "fixture" in value && "prompt" in value && ("defects" in value || "tests" in value);
}

/** An archive of an output folder, such as the action's out.tar.gz, or one compressed file. Only its start is unpacked. */
function isPackedOutput(content: Buffer): boolean {
  const start = content.subarray(0, PACKED_BYTES);
  // A zip file lists its names at its end.
  if (start.toString("latin1", 0, 4) === "PK\x03\x04")
    return PACKED_NAME.test(content.subarray(-PACKED_BYTES).toString("latin1"));
  const isGzip = start[0] === 0x1f && start[1] === 0x8b;
  const options = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: 100 * PACKED_BYTES };
  const plain = isGzip ? tryOrUndefined(() => gunzipSync(start, options)) : start;
  if (plain?.toString("latin1", 257, 262) === "ustar") return PACKED_NAME.test(plain.toString("latin1"));
  return isGzip && plain !== undefined && isOutput(decodeUnlessBinary(plain));
}

/** Lenient, so that a spec with a mistake in it is reported and not passed over. */
export function mayBeSpec(text: string): boolean {
  return findSpecKeys(text).length >= 2;
}

/** It holds nothing, only comments, or no more than the start of a spec. */
export function isUnfinishedSpec(text: string): boolean {
  if (text.length > START_LENGTH) return text.trim() === "";
  const value: unknown = tryOrUndefined(() => parse(cleanPastedText(text), { logLevel: "error" }));
  return (
    value === null || (isRecord(value) && Object.keys(value).every((key) => [...SPEC_KEYS, "$schema"].includes(key)))
  );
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
