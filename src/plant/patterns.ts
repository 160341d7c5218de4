import { extname } from "node:path";

/** A short list of globs and paths that names `wanted` and nothing else of `all`. */
export function patternsFor(wanted: string[], all: string[], folder = ""): string[] {
  if (wanted.length === 0) return [];
  const chosen = new Set(wanted);
  const others = all.filter((path) => !chosen.has(path));
  if (folder !== "" && others.length === 0) return [`${folder}**`];
  const extensions = [...new Set(wanted.map((path) => extname(path)))].sort();
  if (wanted.length > 1 && !others.some((path) => extensions.includes(extname(path)))) {
    return extensions.map((extension) => `${folder}**/*${extension}`);
  }
  const inner = byFolder(all, folder);
  return [...byFolder(wanted, folder)].flatMap(([name, paths]) =>
    name === ""
      ? ownPatterns(paths, inner.get(name) ?? [], folder)
      : patternsFor(paths, inner.get(name) ?? [], folder + name),
  );
}

function ownPatterns(wanted: string[], all: string[], folder: string): string[] {
  const chosen = new Set(wanted);
  return [...new Set(wanted.map((path) => extname(path)))].flatMap((extension) => {
    const kin = all.filter((path) => path.endsWith(extension));
    const ours = kin.filter((path) => chosen.has(path));
    return ours.length > 1 && ours.length === kin.length ? [`${folder}*${extension}`] : ours;
  });
}

/** By the next step of the path, with its slash. The folder's own files are under "". */
function byFolder(paths: string[], folder: string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const name = path.slice(folder.length, path.indexOf("/", folder.length) + 1);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(path);
  }
  return groups;
}
