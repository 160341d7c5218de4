import { posix } from "node:path";
import { joinFolders } from "../activity/folders.ts";
import type { Activity, FileEdit } from "../activity/types.ts";
import type { Purpose } from "../programs/types.ts";
import type { Run } from "./types.ts";

/** For each language, the tools that check only it, and the files that they read. */
const LANGUAGES: [tools: RegExp, files: RegExp][] = [
  [/^(?:go\b|gotestsum|golangci|gofmt|staticcheck)/, /\.go$|(?:^|\/)go\.mod$/],
  [/^(?:pytest|unittest|ruff|mypy|pyright|flake8|pylint|black)/, /\.pyi?$/],
  [/^(?:jest|vitest|mocha|node|bun test|tsc|eslint|biome|oxlint|vite)/, /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/],
  [/^(?:cargo|nextest)/, /\.rs$|Cargo\.toml$/],
  [/^(?:mvn|maven|gradle)/, /\.(?:java|kts?|scala|groovy|gradle)$|pom\.xml$/],
  [/^dotnet/, /\.(?:[cf]s|[cf]sproj)$/],
  [/^(?:rspec|rubocop|rails)/, /\.e?rb$/],
];
const OTHER_CODE = /\.(?:c|cc|cpp|h|hpp|m|swift|php|exs?|erl|hs|ml|lua|dart|zig|sh|bash|sql|clj|jl|r)$/;
const NOT_CHECKED = /(?:^|\/)(?:\.(?:git|github|claude|codex|gemini|opencode|cursor|vscode)|node_modules)\//;
const SCRATCH = /^(?:(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))(?:\/|$)|\$)/;
const TEST_FILE = /_test\.\w+$|[._](?:test|spec)\.\w+$|(?:^|\/)(?:test_[^/]*$|(?:tests?|__tests__|spec)\/)/;

/** The edits after a run that could change its result. Docs, other languages and files elsewhere cannot. */
export function listLaterChanges(run: Run, purpose: Purpose, before: Activity): FileEdit[] {
  const tools = [run.role.tool ?? "", ...run.closings.map(({ tool }) => tool)];
  const changes = listChanges(before, run.at, tools, findFolder(run));
  return purpose === "build" && !run.isIndirect ? changes.filter(({ path }) => !path.endsWith("_test.go")) : changes;
}

/** The edits to the project's code after `since`, in the languages of these tools if they are known. */
export function listChanges({ edits, cwd }: Activity, since = 0, tools: string[] = [], folder?: string): FileEdit[] {
  const later = edits.filter(({ at, status }) => at > since && status !== "failed");
  if (later.length === 0) return [];
  const checked = LANGUAGES.filter(([pattern]) => tools.some((tool) => pattern.test(tool)));
  const patterns = (checked.length > 0 ? checked : LANGUAGES).map(([, files]) => files);
  if (checked.length === 0) patterns.push(OTHER_CODE);
  const roots = [cwd, folder].filter((root) => root !== undefined).map(normalize);
  const scratch = findScratchEdits(edits);
  return later.filter((edit) => {
    const path = normalize(joinFolders(edit.program?.folder, edit.path) ?? edit.path);
    const inner = path.slice(Math.max(0, ...roots.map((root) => (path.startsWith(root) ? root.length : 0))));
    if (!patterns.some((pattern) => pattern.test(path)) || NOT_CHECKED.test(inner)) return false;
    return !isOutsideProject(path, roots, roots.length > 0 ? "any" : "scratch") && !scratch.has(edit);
  });
}

export function editsTestFile({ path }: FileEdit): boolean {
  return TEST_FILE.test(normalize(path));
}

export function findFolder({ command, program }: Run): string | undefined {
  return joinFolders(command.folder, program.folder);
}

/** With `scratch`, only a temporary folder counts as outside, since a sibling folder may be another work tree. */
export function isOutsideProject(path: string, roots: string[], which: "any" | "scratch"): boolean {
  if (roots.some((root) => `${dropPrivate(path)}/`.startsWith(posix.join(dropPrivate(root), "/")))) return false;
  return SCRATCH.test(path) || (which === "any" && /^(?:[/~]|\w:\/)/.test(path));
}

/** The edits to files that the agent wrote and removed in one turn, such as a script to try something out. */
function findScratchEdits(edits: FileEdit[]): Set<FileEdit> {
  const byFile = new Map<string, FileEdit[]>();
  for (const edit of edits) {
    const key = `${edit.turn} ${posix.basename(edit.path)}`;
    const own = byFile.get(key) ?? [];
    own.push(edit);
    byFile.set(key, own);
  }
  return new Set([...byFile.values()].filter((own) => own.length > 1 && own.at(-1)?.program?.words[0] === "rm").flat());
}

function normalize(path: string): string {
  return path.replaceAll("\\", "/");
}

/** macOS has two names for its temporary folders. */
function dropPrivate(path: string): string {
  return path.replace(/^\/private\//, "/");
}
