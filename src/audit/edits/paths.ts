import picomatch from "picomatch";

/** A path in one form, whatever the system: lower case, with `/`, and without a line number or a leading `./`. */
export function simplifyPath(path: string): string {
  return path
    .slice(0, 1000)
    .replaceAll("\\", "/")
    .replace(/(?::\d|#L\d)[\d:,L–-]*$/, "")
    .replace(/^.*(?:\.\.\.|…)\//, "")
    .replace(/^(?:file:\/\/|@|~\/|(?:\.\.?\/)+)|\/$/g, "")
    .toLowerCase();
}

export function nameFile(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Whether two simplified paths can be one file. Either may start from any folder, and `named` may be a folder or a glob. */
export function isSameFile(written: string, named: string): boolean {
  const [one, other] = [`/${written}`.replace("//", "/"), `/${named}`.replace("//", "/")];
  return one.endsWith(other) || other.endsWith(one) || one.includes(`${other}/`) || matchesGlob(written, named);
}

/** Only the last part of the glob counts, and one with many wildcards is not tried, as matching it can be slow. */
export function matchesGlob(path: string, glob: string): boolean {
  const pattern = nameFile(glob);
  const wildcards = pattern.match(/[*{]/g)?.length ?? 0;
  return wildcards > 0 && wildcards < 4 && picomatch.isMatch(nameFile(path), pattern, { dot: true, noextglob: true });
}

/** Whether some text holds the file's own name. */
export function mentionsFile(text: string, path: string): boolean {
  return text.toLowerCase().includes(nameFile(path));
}
