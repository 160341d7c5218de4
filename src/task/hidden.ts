import type { Document } from "../input/document.ts";
import type { Problem } from "../input/error.ts";
import { diffSnapshots } from "./change.ts";
import { buildSnapshot } from "./fixture.ts";
import { pathsMatching, resolveScope } from "./scope.ts";
import type { Snapshot } from "./snapshot.ts";

/** Removes the spec's `hidden` files. A pattern that matches nothing is an error, since a typo would leak the tests. */
export function withoutHidden(
  fixture: Snapshot,
  patterns: string[],
  document: Document,
  problems: Problem[],
): Snapshot {
  const paths = fixture.files.map(({ path }) => path);
  for (const [index, pattern] of patterns.entries()) {
    if (pattern.startsWith("!") || pathsMatching(paths, pattern).length > 0) continue;
    problems.push(
      document.problem(["hidden", index], `"${pattern}" in "hidden" matches no file. Correct it or remove it.`),
    );
  }
  return withoutMatching(fixture, patterns);
}

/** A pull request's base without its hidden files. One that the change renames would show as deleted, so it goes too. */
export function baseWithoutHidden(base: Snapshot, head: Snapshot, patterns: string[]): Snapshot {
  if (patterns.length === 0) return base;
  const renamed = diffSnapshots(base, head).filter(({ from }) => from !== undefined);
  const hidden = new Set(
    resolveScope(
      renamed.map(({ path }) => path),
      patterns,
    ),
  );
  const earlierNames = new Set(renamed.filter(({ path }) => hidden.has(path)).map(({ from }) => from));
  return buildSnapshot(
    base.root,
    withoutMatching(base, patterns).files.filter(({ path }) => !earlierNames.has(path)),
  );
}

function withoutMatching(snapshot: Snapshot, patterns: string[]): Snapshot {
  if (patterns.length === 0) return snapshot;
  const hidden = new Set(
    resolveScope(
      snapshot.files.map(({ path }) => path),
      patterns,
    ),
  );
  return buildSnapshot(
    snapshot.root,
    snapshot.files.filter(({ path }) => !hidden.has(path)),
  );
}
