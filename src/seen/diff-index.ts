import { numberLines } from "../task/hunks.ts";
import type { ScopeFile } from "./types.ts";

/**
 * The lines of a pull request's diff that start with + or -, in order. Context is left out, so the list is the same
 * however much of it was asked for.
 */
export interface DiffIndex {
  /** `number` is absent for the two lines that name a file. */
  lines: { key: string; file: number; number?: number }[];
  /** By key, the ascending offsets in `lines`. */
  positions: Map<string, number[]>;
}

/** Nothing if no file is part of a pull request. */
export function indexDiff(scope: ScopeFile[]): DiffIndex | undefined {
  const lines = scope.flatMap(({ change }, file): DiffIndex["lines"] => {
    if (!change) return [];
    const { path, from = path, status, hunks } = change;
    const names = [
      `--- ${status === "added" ? "/dev/null" : from}`,
      `+++ ${status === "deleted" ? "/dev/null" : path}`,
    ];
    const changed = hunks.flatMap(numberLines).flatMap(({ sign, text, number }) => {
      const key = toDiffKey(sign + text);
      return key === undefined ? [] : { key, file, number };
    });
    return [...names.map((name) => ({ key: toDiffKey(name) ?? name, file })), ...changed];
  });
  if (lines.length === 0) return undefined;
  const positions = new Map<string, number[]>();
  for (const [at, { key }] of lines.entries()) {
    if (positions.get(key)?.push(at) === undefined) positions.set(key, [at]);
  }
  return { lines, positions };
}

/** The form in which lines of a diff are compared: the sign, then the text without spaces. Nothing for any other line. */
export function toDiffKey(line: string): string | undefined {
  if (line[0] !== "+" && line[0] !== "-") return undefined;
  const key = line.replace(/^(---|\+\+\+) (?:[abciw]\/)*/, "$1").replace(/\s+/g, "");
  return key.length > 1 ? key : undefined;
}
