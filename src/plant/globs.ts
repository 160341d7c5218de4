import { extname } from "node:path";

/** A short list of globs and paths that matches every path of `wanted`, and no other path of `all`. */
export function globsFor(wanted: string[], all: string[], folder = ""): string[] {
  if (wanted.length === 0) return [];
  const chosen = new Set(wanted);
  const others = all.filter((path) => !chosen.has(path));
  if (folder !== "" && others.length === 0) return [`${folder}**`];
  const extensions = [...new Set(wanted.map((path) => extname(path)))].sort();
  if (wanted.length > 1 && !others.some((path) => extensions.includes(extname(path)))) {
    return extensions.map((extension) => `${folder}**/*${extension}`);
  }
  const inner = groupBySubfolder(all, folder);
  return [...groupBySubfolder(wanted, folder)].flatMap(([name, paths]) =>
    name === ""
      ? globsForOwnFiles(paths, inner.get(name) ?? [], folder)
      : globsFor(paths, inner.get(name) ?? [], folder + name),
  );
}

function globsForOwnFiles(wanted: string[], all: string[], folder: string): string[] {
  const chosen = new Set(wanted);
  return [...new Set(wanted.map((path) => extname(path)))].flatMap((extension) => {
    const sameExtension = all.filter((path) => path.endsWith(extension));
    const ours = sameExtension.filter((path) => chosen.has(path));
    return ours.length > 1 && ours.length === sameExtension.length ? [`${folder}*${extension}`] : ours;
  });
}

/** Each key is the name of a subfolder, with its slash. The files directly in `folder` are under "". */
function groupBySubfolder(paths: string[], folder: string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const name = path.slice(folder.length, path.indexOf("/", folder.length) + 1);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(path);
  }
  return groups;
}
