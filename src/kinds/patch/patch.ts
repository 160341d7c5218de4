import { readFileSync } from "node:fs";
import { compareText, hashOf } from "../../input/hash.ts";
import { isBinary } from "../../input/text.ts";
import type { Round } from "../../store/attempt-record.ts";
import { findWrittenFile } from "../../store/attempts.ts";
import { buildSnapshot, readContent } from "../../task/fixture.ts";
import { resolveScope } from "../../task/scope.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import { isTestFile } from "../../task/test-files.ts";
import type { Change } from "../../verify/change.ts";
import { isRealEnvFile } from "../../verify/project/env-files.ts";

/** The files that differ from the fixture. Null is a file removed. */
export type Patch = { path: string; content: Buffer | null }[];

export interface Refusal {
  path: string;
  why: "outside the allowed files" | "a test" | "a link, or too large";
}

/** Caches that running the code leaves behind. They are dropped from a patch without being reported. */
const CACHE_FILES = /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache)\/|\.pyc$/;

export interface PatchRules {
  allowed: string[];
  /** The hidden tests' files. */
  tests: Patch;
}

export function findRefusal(path: string, { allowed, tests }: PatchRules): Refusal | undefined {
  if (isTestFile(path) || tests.some((test) => test.path === path)) return { path, why: "a test" };
  return resolveScope([path], allowed).length > 0 ? undefined : { path, why: "outside the allowed files" };
}

/** Adds what an agent did in a round to the patch that it started from, leaving out changes that are not allowed. */
export function extendPatch(
  patch: Patch,
  round: Round,
  dir: string,
  rules: PatchRules,
): { patch: Patch; refused: Refusal[] } {
  const files = new Map(patch.map(({ path, content }) => [path, content]));
  const [removed, written] = [new Set(round.removed), new Set(round.written)];
  const refused: Refusal[] = [];
  for (const path of [...round.changed, ...round.added, ...round.removed].filter((path) => !CACHE_FILES.test(path))) {
    const refusal = findRefusal(path, rules);
    if (refusal) refused.push(refusal);
    else if (removed.has(path)) files.set(path, null);
    else if (written.has(path)) files.set(path, readFileSync(findWrittenFile(dir, path)));
    else refused.push({ path, why: "a link, or too large" });
  }
  const edits = [...files].map(([path, content]) => ({ path, content }));
  return { patch: edits.sort((a, b) => compareText(a.path, b.path)), refused };
}

export function applyPatch(fixture: Snapshot, patch: Patch): Snapshot {
  const files = new Map(fixture.files.map((file) => [file.path, file]));
  for (const { path, content } of patch) {
    const executable = files.get(path)?.executable ?? false;
    if (content === null) files.delete(path);
    else
      files.set(path, {
        path,
        content,
        executable,
        hash: hashOf(content),
        size: content.length,
        text: !isBinary(content),
      });
  }
  return buildSnapshot(fixture.root, [...files.values()]);
}

export function toChange(fixture: Snapshot, patch: Patch): Change {
  const before = patch.map(({ path }) => {
    const file = fixture.files.find((candidate) => candidate.path === path);
    return { path, content: file ? readContent(fixture, file) : null };
  });
  return { root: fixture.root, files: fixture.files.map(({ path }) => path), before, after: patch };
}

/** The patch's files in full, for a model. A real `.env` may hold secrets, and is left out. */
export function patchText(patch: Patch): string {
  const parts = patch
    .filter(({ path }) => !isRealEnvFile(path))
    .map(({ path, content }) => `--- ${path}${content ? `\n${content.toString()}` : " (removed)"}`);
  return parts.join("\n\n");
}
