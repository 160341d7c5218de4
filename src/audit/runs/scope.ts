import type { Run } from "./types.ts";

/** What a run is limited to. */
interface Scope {
  /** Files, folders, packages and narrow tasks. */
  places: string[];
  /** The values of flags such as `-run` and `-k`, split into their alternatives. */
  filters: string[];
}

export function isWhole({ role }: Run): boolean {
  return role.subset.length === 0;
}

/** Whether `run` seems to hold all that `other` checked. */
export function covers(run: Run, other: Run): boolean {
  const [own, wanted] = [readScope(run), readScope(other)];
  const holds = (list: string[], items: string[], test: (entry: string, item: string) => boolean): boolean =>
    list.length === 0 || (items.length > 0 && items.every((item) => list.some((entry) => test(entry, item))));
  return (
    holds(own.places, wanted.places, (place, item) => `/${item}/`.includes(`/${place}/`)) &&
    holds(own.filters, wanted.filters, (filter, item) => item.includes(filter))
  );
}

/** Whether `run` could hold what failed in `failure`: it covers it, or its scope is named in the failure's output. */
export function mayRepeat(run: Run, failure: Run): boolean {
  if (covers(run, failure)) return true;
  const { places, filters } = readScope(run);
  const lines = failure.command.output.split("\n").filter((line) => !/^\s*(?:ok|\?|PASS|✓)\s/.test(line));
  const text = [...lines, ...failure.lines, ...failure.role.subset].join("\n").toLowerCase();
  return [...places, ...filters].some((part) => {
    const name = splitWords(part.replace(/\.\w+$/, "")).findLast((word) => !/^(?:tests?|spec)$/.test(word));
    return name === undefined || text.includes(name);
  });
}

export function splitWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

/** The same for two runs of one check, however their paths are written. */
export function describeScope(subset: string[]): string {
  return subset.map(trimPath).sort().join(" ");
}

function readScope({ role }: Run): Scope {
  const flags = role.subset.filter((part) => part.startsWith("-"));
  return {
    places: role.subset.filter((part) => !flags.includes(part)).map(trimPath),
    filters: flags.flatMap((flag) =>
      flag
        .replace(/^\S+ /, "")
        .replaceAll(/[\^$()]|\.\*/g, "")
        .split("|"),
    ),
  };
}

function trimPath(path: string): string {
  return path.replace(/^\.\//, "").replace(/\/(?:\.\.\.)?$/, "");
}
