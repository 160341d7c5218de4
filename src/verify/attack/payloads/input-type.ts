import { lastWord, type Shape } from "./shape.ts";

export type InputType =
  "text" | "folder" | "number" | "boolean" | "list" | "mapping" | "record" | "database" | "collaborator";

const TYPES: [RegExp, InputType][] = [
  [/^(?:readonly |Readonly)?(?:[Ll]ist|Sequence|Iterable|[Tt]uple|[Ss]et|Array)\b|\[\]$/, "list"],
  [/^(?:[Dd]ict|(?:Mutable)?Mapping|Record|object)\b|^\{/, "mapping"],
  [/\b(?:str|string|bytes|Path|PathLike|Buffer)\b/, "text"],
  [/^(?:int|float|number|bigint)\b/, "number"],
  [/^bool(?:ean)?\b/, "boolean"],
  [/Connection|Database|Pool/, "database"],
  [/Callable|=>|Logger|Response/, "collaborator"],
];
const DEFAULTS: [RegExp, InputType][] = [
  [/^-?\d/, "number"],
  [/^(?:true|false)$/i, "boolean"],
  [/^[[(]/, "list"],
  [/^\{/, "mapping"],
];
const NAMES: [RegExp, InputType][] = [
  [/^(?:db|conn|connection|con|pool)$/, "database"],
  [/^(?:res|response|reply|logger|callback|cb|next|done|cursor|cur)$/, "collaborator"],
  [/^(?:options|opts|config|settings|context|ctx|defaults|overrides|headers|env|variables|vars|params)$/, "mapping"],
  [/^(?:items|names|files|paths|ids|tags|args|rows|lines|hosts|domains|columns)$/, "list"],
];
const FOLDER_NAME = /^(?:dir|directory|folder|root|base|basedir|outdir|workdir|cwd|repo)$/;
const FOLDER_PATH = /^(?:base|root|repo|upload|storage|extract|dest)_?(?:path|to)$|^(?:dest|destination)$/i;

/** Goes by how the code uses the input, then by its annotation or default, and last by its name. */
export function inferInputType(shape: Shape): InputType {
  const has = (trait: Parameters<Shape["traits"]["has"]>[0]) => shape.traits.has(trait);
  const find = (table: [RegExp, InputType][], text = "") => table.find(([pattern]) => pattern.test(text))?.[1];
  const named = has("sent") ? undefined : find(NAMES, lastWord(shape));
  const stated = find(TYPES, shape.type?.replace(/^(?:typing\.)?Optional\[/, "")) ?? find(DEFAULTS, shape.default);
  const isFolderName = !has("sent") && (FOLDER_NAME.test(lastWord(shape)) || FOLDER_PATH.test(shape.name));
  const text = has("folder") || isFolderName ? "folder" : "text";
  if (shape.decoded || has("text") || has("bytes") || has("url") || stated === "text") return text;
  if (has("path") || has("folder") || (has("stream") && shape.fields.size === 0)) return text;
  if (has("database") && named !== "collaborator") return "database";
  if (has("collaborator") || has("database") || (named === "collaborator" && shape.fields.size === 0))
    return "collaborator";
  if (shape.fields.size > 0) return "record";
  if (has("query") || (!stated && !has("list") && isReadByCharacter(shape))) return "text";
  if (shape.key || (has("mapping") && !has("list")) || has("attributes")) return "mapping";
  if (stated) return stated;
  if (shape.item || has("list")) return "list";
  return has("number") ? "number" : (named ?? text);
}

function isReadByCharacter(shape: Shape): boolean {
  const { item, key } = shape;
  if (!item || key || item.fields.size > 0 || /^tokens$/.test(lastWord(shape))) return false;
  if (/^(?:text|source|src|string|str|s|line|expr|expression)$/.test(lastWord(shape))) return true;
  return item.literals.length > 0 && item.literals.every((text) => text.length === 1);
}

/** Whether its name suggests a number. A caller may still pass it as text. */
export function isAmount(shape: Shape): boolean {
  return /^(?:n|count|limit|offset|page|size|width|height|port|timeout|depth|length|max|amount|age|quality|days|level)$/.test(
    lastWord(shape),
  );
}

export function isPathName(shape: Shape): boolean {
  return /^(?:path|file|filename|filepath|fname|archive|src|zip|tar|tarball)$/.test(lastWord(shape));
}
