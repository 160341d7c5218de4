import { seededRandom, shuffled } from "../../stats/random.ts";
import type { TextFile } from "./workspace.ts";

/** A file of which the baseline reads the first `shown` lines. It reads a diff whole or not at all. */
export interface Portion extends TextFile {
  shown: number;
  opened: boolean;
}

export function wholeFile(file: TextFile): Portion {
  return { ...file, shown: file.lines.length, opened: true };
}

/** A quarter to a half of the files, or of the lines of a lone file. Something is always left unread. */
export function choosePortions(files: TextFile[], seed: number): Portion[] {
  const random = seededRandom(seed);
  const share = 0.25 + random() / 4;
  const takeShare = (count: number): number => Math.min(Math.ceil(count * share), Math.floor(count / 2));
  if (files.length === 1 && files[0]?.diff === undefined) {
    return files.map((file) => {
      // Blank lines do not count towards coverage, so the share is taken of the others.
      const filled = file.lines.flatMap((line, index) => (line.trim() === "" ? [] : [index + 1]));
      return { ...file, shown: filled[takeShare(filled.length) - 1] ?? 0, opened: true };
    });
  }
  const chosen = new Set(shuffled(files, random).slice(0, takeShare(files.length)));
  return files.map((file) => (chosen.has(file) ? wholeFile(file) : { ...file, shown: 0, opened: false }));
}
