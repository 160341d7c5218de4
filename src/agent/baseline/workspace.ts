import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../../input/hash.ts";
import { decodeText, isBinary, splitLines } from "../../input/text.ts";

export interface Listed {
  path: string;
  /** For a file of a pull request, its part of `git diff`. */
  diff?: string;
}

export interface TextFile extends Listed {
  lines: string[];
}

/** The files that have text to review, sorted. Links are not followed. */
export function listTextPaths(root: string): string[] {
  return listPathsUnder(root, "")
    .filter((path) => {
      const bytes = readFileSync(join(root, path));
      return !isBinary(bytes) && /\S/.test(decodeText(bytes));
    })
    .sort(compareText);
}

export function readTextFile({ path, diff }: Listed): TextFile {
  const isDeleted = diff !== undefined && /^deleted file mode /m.test(diff);
  return { path, diff, lines: isDeleted ? [] : splitLines(decodeText(readFileSync(path))) };
}

function listPathsUnder(root: string, prefix: string): string[] {
  return readdirSync(join(root, prefix), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === ".git") return [];
    if (entry.isDirectory()) return listPathsUnder(root, `${prefix}${entry.name}/`);
    return entry.isFile() ? [prefix + entry.name] : [];
  });
}
