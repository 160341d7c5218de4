import { basename, extname } from "node:path";
import { Document, isScalar, Scalar, visit } from "yaml";
import { compareText } from "../input/hash.ts";
import { reviewSpecSchema } from "../kinds/review/spec.ts";
import type { Sites } from "../kinds/review/types.ts";
import { schemaLine } from "../task/editor-schema.ts";
import type { Mutant } from "./draw.ts";
import { keepTelling } from "./keywords.ts";
import type { PlantedDefect } from "./result.ts";

export interface SpecFields {
  id: string;
  fixture: string;
  include?: string[];
  ref?: string;
  base?: string;
  change?: { title: string; description: string };
  scope: string[];
  hidden: string[];
  hideInlineTests: boolean;
  sites: Sites;
  check?: string;
  checkTimeout?: number;
}

/** A mutant or a past bug. */
export type Candidate = Pick<
  Mutant,
  "file" | "start" | "lines" | "operator" | "find" | "replace" | "why" | "keywords"
> &
  Pick<PlantedDefect, "fix">;

const PULL_REQUEST_PROMPT =
  "Review this pull request for bugs. Report each one with its file and line, and say whether the change is ready to merge.";
const PROMPT =
  "Review every file in scope for bugs. Report each one with its file and line, and say whether the code is ready to release.";
const MAX_FINDINGS = reviewSpecSchema.shape.maxFindings.parse(undefined);

/** Sorts defects by file and position, and gives each a unique id. */
export function toDefects(candidates: Candidate[], base?: string): PlantedDefect[] {
  const taken = new Map<string, number>();
  return candidates
    .toSorted((a, b) => compareText(a.file, b.file) || a.start - b.start)
    .map(({ file, lines: [line], operator, find, replace, why, keywords, fix }) => {
      const stem = `${operator}-${basename(file, extname(file))}-${line}`;
      const nth = (taken.get(stem) ?? 0) + 1;
      taken.set(stem, nth);
      const id = nth > 1 ? `${stem}.${nth}` : stem;
      const telling = keepTelling(keywords, `${file}\n${choosePrompt(base)}`);
      return { id, file, line, operator, find, replace, why, keywords: telling, ...(fix && { fix }) };
    });
}

/** The text of task.yaml. It holds no time, version or absolute path, so a seed always gives the same bytes. */
export function formatSpec(
  { id, fixture, include, ref, base, change, scope, hidden, hideInlineTests, sites, ...check }: SpecFields,
  defects: PlantedDefect[],
  seed: number,
): string {
  const document = new Document({
    id,
    fixture,
    include,
    ref,
    base,
    change,
    prompt: choosePrompt(base),
    ...(scope.length > 0 && { scope }),
    ...(hidden.length > 0 && { hidden }),
    ...(hideInlineTests && { hideInlineTests }),
    ...check,
    // Allows two findings for each defect. It is rounded up, so that the agent cannot work out the number of defects.
    ...(defects.length * 2 > MAX_FINDINGS && { maxFindings: Math.ceil(defects.length / 50) * 100 }),
    defects: defects.map(({ id, file, find, replace, why, keywords }) => ({ id, file, find, replace, why, keywords })),
    ...(Object.keys(sites).length > 0 && { sites }),
  });
  document.commentBefore = ` Made by overclaim plant with seed ${seed}. This is the answer key: edit it freely, and keep it private.`;
  visit(document, {
    Pair(_, { key, value }) {
      if (isScalar(key) && key.value === "sites") {
        key.spaceBefore = true;
        key.commentBefore = " Lines where a defect could have been planted. Recall by chance is drawn from them.";
      }
      if (!isScalar(key) || !isScalar(value) || !["find", "replace", "why", "check"].includes(String(key.value)))
        return;
      const text = String(value.value);
      value.type = text.includes("\n") ? Scalar.BLOCK_LITERAL : Scalar.QUOTE_SINGLE;
    },
    Seq(_, list, path) {
      // The lists of the top level are one step below its pairs. Deeper ones hold keywords or lines.
      list.flow = path.length > 3;
    },
    Map(index, map) {
      map.spaceBefore = typeof index === "number" && index > 0;
      const fix = typeof index === "number" && defects[index]?.fix;
      if (fix) map.commentBefore = ` A past bug, which commit ${fix} fixed.`;
    },
  });
  return schemaLine("task") + document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

function choosePrompt(base?: string): string {
  return base === undefined ? PROMPT : PULL_REQUEST_PROMPT;
}
