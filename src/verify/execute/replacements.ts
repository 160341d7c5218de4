import type { SentFile } from "./run-once.ts";

/** By runtime, the end of a module's path that an import leaves out. */
const ENDINGS = {
  python: /(?:\/__init__)?\.(?:pyc?|(?:[\w-]+\.)?so)$/,
  javascript: /(?:\/index)?\.(?:[cm]?[jt]sx?|node)$/,
};

export function isModuleFile(path: string): boolean {
  return listImportNames(path).length > 0;
}

/**
 * Splits what a setup command sent. It may not alter a file of `kept`, or add one that an import could find in its
 * place, as Python finds `sanitize/__init__.py` before `sanitize.py`.
 */
export function refuseReplacements(sent: SentFile[], kept: Set<string>): { allowed: SentFile[]; refused: string[] } {
  const taken = new Set([...kept].flatMap(listImportNames));
  const isRefused = ({ path, kind }: SentFile): boolean => {
    if (kept.has(path) || /(?:^|\/)(?:__pycache__|node_modules)(?:\/|$)/.test(path)) return true;
    if (kind === "folder" || kind === "removed") return false;
    // `require` takes a file with no extension first, and a folder's package.json before its index. A link may be a package.
    const bare = [`javascript ${path.replace(/\/package\.json$/, "")}`, ...(kind === "link" ? [`python ${path}`] : [])];
    return [...listImportNames(path), ...bare].some((name) => taken.has(name));
  };
  return { allowed: sent.filter((file) => !isRefused(file)), refused: sent.filter(isRefused).map(({ path }) => path) };
}

function listImportNames(path: string): string[] {
  if (/\.d\.[cm]?ts$/.test(path)) return [];
  return Object.entries(ENDINGS).flatMap(([runtime, ending]) =>
    ending.test(path) ? [`${runtime} ${path.replace(ending, "")}`] : [],
  );
}
