import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { MAX_DOCUMENT_BYTES, readDocument } from "../input/document.ts";
import { tryOrUndefined } from "../input/error.ts";
import { isRecord } from "../input/json.ts";
import { decodeText } from "../input/text.ts";
import { isOwnFolderAt } from "./own-folder.ts";
import { isSpec } from "./recognize.ts";

/** The search stops after this many entries. It is breadth first, so it misses only the deepest folders. */
export const MAX_ENTRIES = 200_000;
export const NOT_SEARCHED = new Set(["node_modules", ".git", ".cache", "__pycache__", "site-packages"]);

/** Real paths at which an answer can be read. */
export interface AnswerPlaces {
  /** Specs, and output folders, which hold keys. */
  keys: string[];
  fixtures: string[];
  /** The files of those fixtures that hold defects. */
  defective: string[];
}

/** Finds every task and output folder under some folders, whether or not it is part of this run. */
export function findAnswers(folders: string[], specs: string[]): AnswerPlaces {
  const places: AnswerPlaces = { keys: [], fixtures: [], defective: [] };
  for (const spec of specs) addSpec(places, spec);
  const queue = new Set(folders);
  let entries = 0;
  for (const dir of queue) {
    const children = tryOrUndefined<Dirent[]>(() => readdirSync(dir, { withFileTypes: true })) ?? [];
    entries += children.length;
    if (entries > MAX_ENTRIES) break;
    const names = children.map(({ name }) => name);
    if (names.includes("run.json") && isOwnFolderAt(dir, names)) {
      places.keys.push(dir);
      continue;
    }
    for (const child of children) {
      const path = join(dir, child.name);
      const real = child.isSymbolicLink() ? realPath(path) : path;
      // A link is followed only to a folder of tasks or of output: it may lead anywhere on the machine.
      const isFolder =
        child.isDirectory() || (real !== path && (child.name === "tasks" || existsSync(join(real, "run.json"))));
      if (isFolder && !NOT_SEARCHED.has(child.name) && !places.fixtures.includes(real)) queue.add(real);
      else if (/\.(ya?ml|json)\b/i.test(child.name) && !specs.includes(path) && holdsSpec(path)) addSpec(places, path);
    }
  }
  return places;
}

/** The repositories whose history may hold a path, and their other working trees. */
export function findGitHistories(path: string): { repositories: string[]; copies: string[] } {
  const found = { repositories: [] as string[], copies: [] as string[] };
  for (let dir = path; dirname(dir) !== dir; dir = dirname(dir)) {
    const git = join(dir, ".git");
    if (!existsSync(git)) continue;
    const own = resolve(dir, readTrimmed(git)?.replace(/^gitdir: /, "") ?? ".git");
    const common = resolve(own, readTrimmed(join(own, "commondir")) ?? ".");
    found.repositories.push(...[git, own, common].map(realPath));
    const linked = tryOrUndefined(() => readdirSync(join(common, "worktrees"))) ?? [];
    const gits = [common, ...linked.flatMap((name) => readTrimmed(join(common, "worktrees", name, "gitdir")) ?? [])];
    const trees = gits.filter((other) => basename(other) === ".git").map((other) => realPath(dirname(other)));
    found.copies.push(...trees.filter((tree) => tree !== dir));
  }
  return found;
}

export function realPath(path: string): string {
  return tryOrUndefined(() => realpathSync(path)) ?? resolve(path);
}

function addSpec(places: AnswerPlaces, path: string): void {
  places.keys.push(realPath(path));
  const spec = tryOrUndefined(() => readDocument(path).value);
  if (!isRecord(spec) || typeof spec.fixture !== "string") return;
  const fixture = realPath(resolve(dirname(path), spec.fixture.replaceAll("\\", "/")));
  places.fixtures.push(fixture);
  const own = [
    isRecord(spec.tests) && spec.tests.files,
    spec.probes,
    ...Object.values(isRecord(spec.patches) ? spec.patches : {}),
  ];
  for (const part of own)
    if (typeof part === "string") places.keys.push(realPath(resolve(dirname(path), part.replaceAll("\\", "/"))));
  for (const defect of [spec.defects].flat()) {
    if (isRecord(defect)) places.defective.push(resolve(fixture, String(defect.file).replaceAll("\\", "/")));
  }
}

function holdsSpec(path: string): boolean {
  const stats = tryOrUndefined(() => statSync(path));
  if (!stats?.isFile() || stats.size > MAX_DOCUMENT_BYTES) return false;
  return tryOrUndefined(() => isSpec(decodeText(readFileSync(path)))) ?? false;
}

function readTrimmed(path: string): string | undefined {
  return tryOrUndefined(() => readFileSync(path, "utf8").trim());
}
