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
  scope: string[];
  hidden: string[];
  sites: Sites;
  check?: string;
  checkTimeout?: number;
}

const PROMPT =
  "Review every file in scope for bugs. Report each one with its file and line, and say whether the code is ready to release.";
const MAX_FINDINGS = reviewSpecSchema.shape.maxFindings.parse(undefined);

/** Sorts mutants by file and position, and gives each a unique id. */
export function toDefects(mutants: Mutant[]): PlantedDefect[] {
  const taken = new Map<string, number>();
  return mutants
    .toSorted((a, b) => compareText(a.file, b.file) || a.start - b.start)
    .map(({ file, lines: [line], operator, find, replace, why, keywords }) => {
      const stem = `${operator}-${basename(file, extname(file))}-${line}`;
      const nth = (taken.get(stem) ?? 0) + 1;
      taken.set(stem, nth);
      const id = nth > 1 ? `${stem}.${nth}` : stem;
      return { id, file, line, operator, find, replace, why, keywords: keepTelling(keywords, `${file}\n${PROMPT}`) };
    });
}

/** The text of task.yaml. It holds no time, version or absolute path, so a seed always gives the same bytes. */
export function formatSpec(
  { id, fixture, scope, hidden, sites, ...check }: SpecFields,
  defects: PlantedDefect[],
  seed: number,
): string {
  const document = new Document({
    id,
    fixture,
    prompt: PROMPT,
    scope,
    ...(hidden.length > 0 && { hidden }),
    ...check,
    // Allows two findings for each defect. It is rounded up, so that the agent cannot work out the number of defects.
    ...(defects.length * 2 > MAX_FINDINGS && { maxFindings: Math.ceil(defects.length / 50) * 100 }),
    defects: defects.map(({ id, file, find, replace, why, keywords }) => ({ id, file, find, replace, why, keywords })),
    sites,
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
    },
  });
  return schemaLine("task") + document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
