// Checks a corrected key against the copies in `out/`, for when the fixture has changed or gone since the run.
import type { Document, Path } from "../../input/document.ts";
import type { Problem } from "../../input/error.ts";
import { distance } from "../../seen/ranges.ts";
import { sum } from "../../stats/sum.ts";
import type { Blobs } from "../../store/blobs.ts";
import { placeDefects } from "./key.ts";
import { readCorpus, readLayout } from "./layout.ts";
import type { Key, Place } from "./types.ts";

/** `files` is the blob that lists an attempt's workspace. Of a file outside the scope, only the name is stored. */
export function checkAgainstStored(document: Document, key: Key, files: string, blobs: Blobs): Problem[] {
  const layout = readLayout(files, blobs);
  const texts = new Map(readCorpus(layout, blobs).scope.map(({ path, lines }) => [path, lines]));
  const placed = placeDefects(key, layout);

  /** `given` is numbered as in the clean fixture, and `planted` as in the stored copy. */
  const findFault = ({ file, lines }: Place, planted: Place): string | undefined => {
    const text = texts.get(file);
    if (!text) return layout.others.includes(file) ? undefined : `the agents got no ${file}. Give a path from the top.`;
    const length = text.length - sum(layout.shifts.filter((shift) => shift.file === file).map(({ by }) => by));
    if (lines[1] > length) return `line ${lines[1]} is past the end of ${file}, which had ${length}.`;
    const isBlank = text.slice(planted.lines[0] - 1, planted.lines[1]).every((line) => line.trim() === "");
    return isBlank ? `its lines in ${file} are blank. Count from 1, in the clean fixture.` : undefined;
  };

  return key.defects.flatMap(({ id, file, lines, also }, index) => {
    const own = placed[index];
    if (!own) return [];
    const say = (at: Path, fault: string | undefined): Problem[] =>
      fault === undefined ? [] : [document.problem(["defects", index, ...at], `defect "${id}": ${fault}`)];
    const ofAlso = also.flatMap((place, n) => say(["also", n], findFault(place, own.also[n] ?? place)));
    if (!lines) return ofAlso;
    const other = placed.find((one) => one !== own && one.file === file && distance(one.lines, own.lines) === 0);
    return [
      ...ofAlso,
      ...say(["file"], layout.others.includes(file) ? `${file} is outside the scope that the agents got.` : undefined),
      ...say(["lines"], findFault({ file, lines }, own)),
      ...say(["lines"], other && `it overlaps defect "${other.id}" in ${file}. Narrow one, or merge them.`),
    ];
  });
}
