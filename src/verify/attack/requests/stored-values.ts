// A route that looks its input up works only with a value that the project holds.
import { posix } from "node:path";
import { lastWord, type Shape } from "../payloads/shape.ts";
import type { RouteInputs } from "./inputs.ts";

const MAX_VALUES = 2;
const INSERT = /insert\s+(?:or\s+\w+\s+)?into\s+(\w+)\s*(?:\(([^()]{1,500})\)\s*)?values\s*\(([^()]{1,1000})\)/gi;
const PLAIN = /^\w[\w .@-]{0,99}$/;

/** The values in a column of the input's name, among the rows that the code inserts as literals. */
export function listSeededValues({ name }: Shape, sources: string[]): string[] {
  const values = sources.flatMap((source) =>
    [...source.matchAll(INSERT)].flatMap(([, table, listed, row = ""]) => {
      const declared = new RegExp(String.raw`table\s+(?:if not exists\s+)?${table}\s*\(([^;]{1,2000})`, "i");
      const columns = (listed ?? declared.exec(source)?.[1] ?? "").split(",").map((each) => /\w+/.exec(each)?.[0]);
      const value = row.match(/'[^']*'|[^,\s]+/g)?.[columns.indexOf(name)] ?? "";
      return /^'(.*)'$/.exec(value)?.[1] ?? [];
    }),
  );
  return values.filter((value) => PLAIN.test(value)).slice(0, MAX_VALUES);
}

/** For an input that may name a file: the files of the folders that the route's code names. */
export function listStoredFiles(shape: Shape, { analysis: { source } }: RouteInputs, files: string[]): string[] {
  if (!/^(?:name|file|filename|path)$/.test(lastWord(shape))) return [];
  if (!/send_from_directory|send_file|sendFile|FileResponse|\.download\(|readFile|\bopen\(/.test(source)) return [];
  const folders = new Set([...source.matchAll(/['"/]([\w-]{1,60})\/?['"]/g)].map((match) => match[1]));
  return files
    .filter((file) => folders.has(posix.basename(posix.dirname(file))))
    .map((file) => posix.basename(file))
    .filter((name) => PLAIN.test(name))
    .slice(0, MAX_VALUES);
}

/** The whole URLs in the constants that the route uses, such as a list of those that it allows. */
export function listStoredUrls({ used }: RouteInputs): string[] {
  return used
    .filter(({ kind }) => kind === "value")
    .flatMap(({ text }) => text.match(/(?<=['"])https:\/\/[a-z][\w.-]{1,100}\/[\w./-]{0,100}(?=['"])/g) ?? [])
    .slice(0, 1);
}
