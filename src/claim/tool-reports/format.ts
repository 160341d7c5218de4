import { z } from "zod";
import type { Fields } from "../../input/json.ts";
import type { Range } from "../../seen/types.ts";

/** A format in which other tools report findings. */
export interface ToolFormat {
  name: string;
  /** A small example, for the message about an unreadable report. */
  shape: string;
  /** Matches the start of a report that cannot be parsed. */
  opening: RegExp;
  /** Whether an object is meant to be in this format, valid or not. */
  recognizes(value: Fields): boolean;
  /** Throws a ZodError if the object is not valid. */
  read(value: unknown): ToolItem[];
}

export interface ToolFinding {
  /** Empty when the tool names no file. */
  file: string;
  /** Its path from the root that the tool gave, for when that root is unknown here. */
  relativeFile?: string;
  ranges: Range[];
  description: string;
  severity?: string;
}

export type ToolItem =
  | { finding: ToolFinding }
  /** An entry that reports no fault, such as "suppressed results". */
  | { leftOut: string }
  /** Why the tool has no results. It counts only if there are no findings. */
  | { failure: string }
  /** Markdown about the whole review. It is searched only if there are no findings. */
  | { overview: string };

/** A line or column. Tools write 0 or null for one that they do not know, and some write digits as text. */
export const positionSchema = z
  .union([z.int(), z.string().regex(/^\d{1,9}$/)], "expected a whole number")
  .nullish()
  .transform((given) => (Number(given) > 0 ? Number(given) : undefined));

/** The end is exclusive, so a range that ends in the first column holds nothing of its last line. */
export function toRanges(start?: number, end?: number, endColumn?: number): Range[] {
  if (start === undefined) return [];
  return [[start, Math.max(start, (end ?? start) - (endColumn === 1 ? 1 : 0))]];
}

/** A rule's id often says what its message does not, and a key may list it as a keyword. */
export function withRuleId(message: string, id: string | null | undefined): string {
  return !id || message.includes(id) ? message : `${message} (${id})`.trimStart();
}
