import { InputError } from "../../input/error.ts";
import { compareText, hashOf } from "../../input/hash.ts";
import type { DefectSpec, ReviewSpec } from "./spec.ts";
import type { Defect, Key, KeyDefect, Layout, Place, Sites } from "./types.ts";

export function buildKey(spec: ReviewSpec): Key {
  const { report, tolerance, maxSpan, maxFindings, readThreshold, sites } = spec;
  return {
    report,
    tolerance,
    maxSpan,
    maxFindings,
    readThreshold,
    defects: spec.defects.map(toKeyDefect),
    ...(sites && { sites }),
  };
}

/** The hashes of the key's find-and-replace defects, sorted. */
export function listEdits(key: Key): string[] {
  return key.defects.flatMap(({ edit }) => edit ?? []).sort(compareText);
}

export function hashEdit({ file, find, replace }: DefectSpec): string {
  return hashOf(JSON.stringify([file, find, replace]));
}

/** The key's defects, with lines numbered as in one planted variant. */
export function placeDefects(key: Key, layout: Layout): Defect[] {
  const sites = key.sites && shiftSites(key.sites, layout);
  return key.defects.map(({ edit, lines, also, ...rest }) => {
    const where = lines
      ? { lines: shiftPlace({ file: rest.file, lines }, layout).lines, planted: true }
      : layout.edits.find((placed) => placed.edit === edit);
    if (!where) {
      const cause = `defect "${rest.id}" was not in the task when it ran, or its file, find or replace has changed`;
      throw new InputError(`${cause}. Put it back as it was, or run the task again with --rerun.`);
    }
    return {
      ...rest,
      lines: where.lines,
      planted: where.planted,
      also: also.map((place) => shiftPlace(place, layout)),
      ...(sites && { sites }),
    };
  });
}

function toKeyDefect(defect: DefectSpec): KeyDefect {
  const { id, file, lines, keywords, also, severity, why } = defect;
  const where = lines ? { lines } : { edit: hashEdit(defect), find: defect.find, replace: defect.replace };
  return { id, file, ...where, keywords, also, ...(severity && { severity }), ...(why && { why }) };
}

function shiftSites(sites: Sites, layout: Layout): Sites {
  const shift = (file: string, line: number): number => shiftPlace({ file, lines: [line, line] }, layout).lines[0];
  return Object.fromEntries(
    Object.entries(sites).map(([file, lines]) => [file, lines.map((line) => shift(file, line))]),
  );
}

function shiftPlace({ file, lines }: Place, layout: Layout): Place {
  const shifts = layout.shifts.filter((shift) => shift.file === file);
  const move = (line: number): number => {
    // A line that planting removed falls back to the last one left before it.
    const offsets = shifts.map(({ after, by }) => (line > after ? by : Math.min(0, after + Math.min(0, by) - line)));
    return Math.max(1, line + offsets.reduce((sum, offset) => sum + offset, 0));
  };
  return { file, lines: [move(lines[0]), move(lines[1])] };
}
