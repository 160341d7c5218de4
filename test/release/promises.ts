import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseFacts } from "../../scripts/surface/facts.mjs";

const FOLDER = join(import.meta.dirname, "surfaces");

/** One row for each section of each recorded release. `scripts/surface/record.mjs` records another release. */
export function listPromises(sections: string[]) {
  return readdirSync(FOLDER).flatMap((name) => {
    const surface = parseFacts(readFileSync(join(FOLDER, name), "utf8"));
    return sections.map((section) => ({ release: name.replace(".tsv", ""), section, promised: surface[section] }));
  });
}
