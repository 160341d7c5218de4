import { z } from "zod";
import { itemsOf } from "../../input/json.ts";
import type { Range } from "../../seen/types.ts";
import { positionSchema, type ToolFormat, type ToolItem, toRanges } from "./format.ts";

const sideSchema = z.string().toUpperCase().nullish();

const commentSchema = z.object({
  path: z.string().nullish(),
  body: z.string(),
  line: positionSchema,
  start_line: positionSchema,
  original_line: positionSchema,
  original_start_line: positionSchema,
  side: sideSchema,
  start_side: sideSchema,
  subject_type: z.string().toLowerCase().nullish(),
  diff_hunk: z.string().nullish(),
  in_reply_to_id: z.union([z.number(), z.string()]).nullish(),
  in_reply_to: z.union([z.number(), z.string()]).nullish(),
});

const reviewSchema = z.object({ body: z.string().nullish(), comments: z.array(commentSchema) });

type Comment = z.output<typeof commentSchema>;

export const githubComments: ToolFormat = {
  name: "GitHub comments",
  shape: '[{"path", "line", "body"}]',
  opening: /"(?:diff_hunk|pull_request_review_id)"\s*:|^\[\s*\{\s*"(?:path|body)"\s*:/,
  recognizes: (value) => typeof value.path === "string" && typeof value.body === "string" && !("method" in value),
  read: (value) => [readComment(commentSchema.parse(value))],
};

export const githubReview: ToolFormat = {
  name: "GitHub review",
  shape: '{"comments": […]}',
  opening: /"comments"\s*:\s*\[\s*\{\s*"(?:path|body)"/,
  recognizes: ({ comments }) =>
    Array.isArray(comments) && (comments.length === 0 || itemsOf(comments).some((comment) => "body" in comment)),
  read(value) {
    const { body, comments } = reviewSchema.parse(value);
    return [...comments.map(readComment), ...(body ? [{ overview: body }] : [])];
  },
};

function readComment(comment: Comment): ToolItem {
  if (comment.in_reply_to_id ?? comment.in_reply_to) return { leftOut: "replies" };
  return { finding: { file: comment.path ?? "", ranges: findLines(comment), description: comment.body } };
}

/** The lines in the new version of the file. `position` counts lines of a diff, so it is never taken for one. */
function findLines(comment: Comment): Range[] {
  if (comment.subject_type === "file") return [];
  // An outdated comment has only the lines of the commit that it was made on.
  const [start, end] = comment.line
    ? [comment.start_line, comment.line]
    : [comment.original_start_line, comment.original_line];
  if (end === undefined || comment.side === "LEFT") return toRanges(findLastLine(comment.diff_hunk ?? ""));
  return toRanges(comment.start_side === "LEFT" ? end : Math.min(start ?? end, end), end);
}

/** A comment's hunk ends at the line that it is on. A deleted line is placed at the line that takes its place. */
function findLastLine(hunk: string): number | undefined {
  const [header = "", ...lines] = hunk.replace(/\n$/, "").split("\n");
  const first = /^@@ -[\d,]+ \+(\d{1,9})/.exec(header)?.[1];
  if (first === undefined) return undefined;
  const before = lines.filter((line) => !line.startsWith("\\")).slice(0, -1);
  return Math.max(1, Number(first) + before.filter((line) => !line.startsWith("-")).length);
}
