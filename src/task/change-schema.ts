import { z } from "zod";

const hunkSchema = z.object({
  /** Its first line in the base and in the change. If it has no line on a side, the number is that of the line before. */
  oldStart: z.int(),
  newStart: z.int(),
  /** As git prints them, each starting with "+", "-" or a space. */
  lines: z.array(z.string()),
});

export const fileChangeSchema = z.object({
  path: z.string(),
  status: z.enum(["added", "deleted", "modified", "renamed"]),
  /** The path of a renamed file in the base. */
  from: z.string().optional(),
  /** None for a binary file, or if only the name or the mode changed. */
  hunks: z.array(hunkSchema),
  /** The first and last line of each stretch that is new or changed. */
  added: z.array(z.tuple([z.int(), z.int()])),
});

export type Hunk = z.output<typeof hunkSchema>;
export type FileChange = z.output<typeof fileChangeSchema>;
