import { z } from "zod";
import { listOf } from "../../input/schema.ts";
import type { Range } from "../../seen/types.ts";
import { idSchema } from "../../task/id.ts";
import { includeSchema } from "../../task/include.ts";
import { cleanPath } from "../../task/scope.ts";

const text = z.string().trim().min(1);
const path = text.overwrite((value) => (value === "" ? value : cleanPath(value)));
const code = z.string().overwrite((value) => value.replaceAll("\r\n", "\n"));

// YAML reads `keywords: a, b` as one string, which no finding would contain, so it is split. A comma within brackets is
// part of a keyword, as in `f(a, b)`.
const keywords = z.preprocess(
  (value) =>
    typeof value === "string" && value.includes(",")
      ? value.split(/,(?![^()[\]]{0,200}[)\]])/).filter((word) => word.trim())
      : value,
  listOf(text),
);

const LINES_ERROR = 'must be a line or a first and last line, counted from 1: 14, [14, 15] or "14-15".';
const lines = z
  .union([z.number(), z.string(), z.array(z.union([z.number(), z.string()]))], {
    error: ({ input }) => (input === undefined ? undefined : LINES_ERROR),
  })
  .transform((value, context): Range => {
    const match = /^L?(\d{1,9})(?: ?(?:[-–:,]|\.\.) ?L?(\d{1,9}))?$/.exec(String(value).trim());
    const range: Range = [Number(match?.[1]), Number(match?.[2] ?? match?.[1])];
    if (!(range[0] >= 1 && range[0] <= range[1]))
      context.issues.push({ code: "custom", message: LINES_ERROR, input: value });
    return range;
  });

export const defectSchema = z
  .strictObject({
    id: text,
    file: path.describe("Relative to the fixture."),
    find: code.min(1).optional().describe("Text that occurs exactly once in the clean file."),
    replace: code.optional().describe("What the agent's copy has in its place."),
    lines: lines.optional().describe("The first and last line of a defect that the fixture already holds."),
    keywords: keywords.default([]).describe("Words by which a reviewer would name the fault, in any letter case."),
    also: listOf(z.strictObject({ file: path, lines }))
      .default([])
      .describe("Other places where reporting it counts, in the fixture's numbering."),
    severity: text.optional(),
    why: z.string().optional().describe("What goes wrong. Findings are compared with it, and no agent sees it."),
  })
  .superRefine(({ find, replace, lines }, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
    if (lines && (find !== undefined || replace !== undefined)) {
      refuse("lines", 'cannot go with "find" or "replace": the lines of a planted defect are worked out. Keep one.');
    } else if (lines) return;
    else if (find === undefined) {
      refuse("find", 'is missing. Give "find" and "replace", or "lines" for a defect that the fixture already holds.');
    } else if (replace === undefined) refuse("replace", 'is missing. To delete the text, write replace: "".');
    else if (find === replace) refuse("replace", 'is the same as "find", so it plants nothing. Change it.');
  });

export const reviewSpecSchema = z.strictObject({
  $schema: z.string().optional(),
  id: idSchema,
  kind: z.literal("review").default("review"),
  description: z.string().optional().describe("For people: no agent sees it."),
  fixture: path.describe("The folder to review, relative to this file. It is never modified."),
  include: includeSchema,
  ref: text.optional().describe("The commit of the fixture's repository to use, in place of its working tree."),
  base: text
    .optional()
    .describe(
      "Makes the task a pull request, from this commit to the fixture. A folder is given as ./name or ../name.",
    ),
  change: z
    .strictObject({ title: text, description: z.string().trim().default("") })
    .optional()
    .describe("What the pull request says of itself. Default: the messages of its commits."),
  prompt: text.describe("The request. The scope and the report format are added to it."),
  scope: listOf(path).optional().describe("Files, folders and globs to review. Default: all text but lock files."),
  report: z.enum(["json", "prose"]).default("json").describe("With prose, the prompt asks for no report format."),
  defects: listOf(defectSchema).default([]),
  sample: z.int().min(1).optional().describe("Plant only this many of the defects, drawn afresh for each trial."),
  sites: z
    .record(path, listOf(z.int().min(1)))
    .optional()
    .describe("By file, the lines where a defect could have been planted. Recall by chance is drawn from them."),
  hidden: listOf(path).default([]).describe("Files of the fixture that the check needs, and no agent is given."),
  hideInlineTests: z.boolean().default(false).describe("Also hide the tests that lie inside source files, as in Rust."),
  check: text.optional().describe("A shell command that passes on the clean fixture, and fails with each defect."),
  checkTimeout: z.number().positive().max(86_400).default(300).describe("The time limit of one check, in seconds."),
  tolerance: z.int().min(0).default(3).describe("How many lines a finding may lie from a defect."),
  maxSpan: z.int().min(1).default(10).describe("The most lines that a narrow finding may span."),
  maxFindings: z.int().min(1).default(50).describe("How many findings count."),
  readThreshold: z.number().gt(0).max(1).default(0.9).describe("The share of its lines that makes a file read."),
});

export type ReviewSpec = z.output<typeof reviewSpecSchema>;
export type DefectSpec = z.output<typeof defectSchema>;
