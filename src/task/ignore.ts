import ignore, { type Ignore } from "ignore";
import { decodeText, splitLines } from "../input/text.ts";

export function noRules(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

/** Adds the .gitignore of `folder` ("" or "a/b/"). Its patterns are rebased, so one matcher serves the whole tree. */
export function withRules(rules: Ignore, folder: string, gitignore: Uint8Array): Ignore {
  const base = folder.replace(/[\\*?[\]]/g, "\\$&");
  const patterns = splitLines(decodeText(gitignore))
    .filter((line) => line.trim() !== "" && !line.startsWith("#"))
    .map((line) => {
      if (base === "") return line;
      const [negation, pattern] = line.startsWith("!") ? ["!", line.slice(1)] : ["", line];
      const anchored = pattern.trimEnd().slice(0, -1).includes("/");
      return `${negation}/${base}${anchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
    });
  return noRules().add(rules).add(patterns);
}

/** Every folder that holds one of the paths, each ending in a slash. */
export function listParentFolders(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) folders.add(path.slice(0, end + 1));
  }
  return folders;
}
