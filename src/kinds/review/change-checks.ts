import type { Document } from "../../input/document.ts";
import type { Problem } from "../../input/error.ts";
import { distance } from "../../seen/ranges.ts";
import type { Hunk } from "../../task/change-schema.ts";
import { numberLines } from "../../task/hunks.ts";
import { placeDefects } from "./key.ts";
import type { Defect, Key, Layout } from "./types.ts";

/** Checks that a pull request, with all its defects planted, changes something and shows each of them. */
export function checkChange(document: Document, key: Key, layout: Layout): Record<"problems" | "warnings", Problem[]> {
  const found = { problems: [] as Problem[], warnings: [] as Problem[] };
  if (!layout.diff) return found;
  if (layout.scope.length === 0) {
    const cause = layout.diff.length === 0 ? "the fixture is the same as its base" : "the change has no text in scope";
    found.problems.push(document.problem(["base"], `${cause}, so there is nothing to review. Check "base" and "ref".`));
    return found;
  }
  for (const [index, defect] of placeDefects(key, layout).entries()) {
    const say = (message: string) => document.problem(["defects", index], `defect "${defect.id}": ${message}`);
    const hunks = layout.diff.find(({ path }) => path === defect.file)?.hunks ?? [];
    if (!layout.scope.some(({ path }) => path === defect.file)) {
      const cause = `with it, the pull request does not change ${defect.file}, so no agent is asked to review that`;
      found.problems.push(say(`${cause}. Put the defect in a changed file.`));
    } else if (!hunks.some((hunk) => shows(hunk, defect))) {
      found.warnings.push(say("the base has the same lines, so the diff does not show it. Put it on a changed line."));
    }
  }
  return found;
}

function shows(hunk: Hunk, { lines }: Defect): boolean {
  return numberLines(hunk).some(({ sign, number }) => sign !== "-" && distance([number, number], lines) === 0);
}
