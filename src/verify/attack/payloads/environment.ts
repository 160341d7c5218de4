// Guesses from its source which files, folders and tables a target expects to find.
import { posix } from "node:path";
import type { TargetAnalysis } from "./analysis.ts";

/** The folder that a parameter such as `baseDir` is given. */
export const PROBE_FOLDER = "probe/files";
const EXTENSION =
  /\.(?:txt|md|json|html?|csv|log|ya?ml|xml|png|jpe?g|pdf|ini|cfg|conf|toml|tpl|tmpl|css|dat|pkl)(?=['"`])/;
/** Any extension that the code appends to a name. */
const ADDED = /(?<=\+ ?['"]|\}|%s|with_suffix\(['"])(?:\.[a-z]\w{0,9}){1,2}(?=['"`])/;
const FOLDER_LINE = /dir|root|base|folder|path|join|resolve|store/i;
const SQL_WORDS =
  /^(?:select|from|where|and|or|not|in|is|null|like|order|group|by|asc|desc|limit|offset|insert|into|values|update|set|delete|join|on|as|count|distinct|escape)$/;

/** The extension that the code expects of a file, or appends to its name. */
export function guessExtension({ source }: TargetAnalysis): string {
  return (EXTENSION.exec(source) ?? ADDED.exec(source))?.[0] ?? ".txt";
}

/** The folders that the code itself names, as absolute paths or relative to the workspace. */
export function guessFolders({ source, target, requirements }: TargetAnalysis): string[] {
  const folders = source.split("\n").flatMap((line) => {
    if (!FOLDER_LINE.test(line) || line.length > 300) return [];
    const texts = [...line.matchAll(/['"`]([\w./-]+)(?:['"`]|\$?\{)/g)].map((match) => match[1] ?? "");
    const parts = texts.filter((text) => /\w/.test(text) && !/\w\.\w+$|^\.\w+$|\.\.|^(?:[rwa]b?|utf-?8)$/.test(text));
    if (parts.length === 0) return [];
    const isBeside = /__file__|__dirname|import\.meta/.test(line);
    return [posix.join(isBeside ? posix.dirname(target.file) : "", ...parts).replace(/\/$/, "")];
  });
  return [...new Set([...(requirements.root ? [requirements.root] : []), ...folders])].slice(0, 4);
}

/** SQL that creates each table that the code names, with one row, and a column for every word of its queries. */
export function guessSqlSchema({ source }: Pick<TargetAnalysis, "source">): string {
  const queries = source.split("\n").filter((line) => /\b(?:select|insert|update|delete|where|order by)\b/i.test(line));
  const text = queries.join("\n").toLowerCase();
  const tables = [...text.matchAll(/\b(?:from|into|update|join)\s+([a-z_]\w*)/g)].map((match) => match[1]);
  const words = (text.match(/\b[a-z_]\w*/g) ?? []).filter((word) => !SQL_WORDS.test(word));
  const columns = [...new Set(["id", "name", ...words])].slice(0, 100).map((word) => `"${word}" DEFAULT 1`);
  return [...new Set(["items", ...tables])]
    .filter((table) => !table?.startsWith("sqlite_") && !new RegExp(`create table ${table}\\b`, "i").test(source))
    .map((table) => `CREATE TABLE "${table}" (${columns.join(", ")}); INSERT INTO "${table}" DEFAULT VALUES;`)
    .join(" ");
}
