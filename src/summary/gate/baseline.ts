import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../../input/error.ts";
import { isFolder } from "../../input/folder.ts";
import { scoreAttempts } from "../../score/attempts.ts";
import { parseJson, readIfPresent } from "../../store/file.ts";
import { RUN_FILE, readRun } from "../../store/run-file.ts";
import { entryOf, summarize } from "../aggregate.ts";

const MAX_BYTES = 256 * 1024 * 1024;
const REMEDY = "Give an earlier output folder, or its summary.json.";

const count = z.int().min(0);
const share = z.object({ count, of: count });
const hits = { hit: count, planted: count };

const rowSchema = z.object({
  agent: z.string(),
  task: z.string(),
  taskHash: z.string(),
  kind: z.enum(["review", "patch"]),
  attempts: z.object({ graded: count }),
  /** For a patch task, Func-Sec@1. */
  recall: share,
  overclaimRate: share,
  trials: z.array(z.object({ status: z.string(), verdict: z.string().nullable(), ...hits })).default([]),
  defects: z.array(z.object({ id: z.string(), ...hits })).default([]),
});

const summarySchema = z.object({ formatVersion: z.literal(1), tasks: z.array(z.looseObject({ kind: z.string() })) });

/** What is compared of one agent on one task. */
export type ComparedRow = z.output<typeof rowSchema>;

/** A whole folder is scored afresh, so that both sides are judged by the same scorer. Nothing is written to it. */
export function loadBaseline(path: string): ComparedRow[] {
  if (existsSync(join(path, RUN_FILE)) && existsSync(join(path, "attempts"))) {
    const run = readRun(path);
    return rowsOf(summarize(run, Array.from(scoreAttempts(path, run), entryOf)), path);
  }
  const file = isFolder(path) ? join(path, "summary.json") : path;
  const refuse = (cause: string): never => {
    throw new InputError({ file, message: `the baseline ${cause}. ${REMEDY}` });
  };
  if (!existsSync(file)) refuse("does not exist");
  if (statSync(file).size > MAX_BYTES) refuse("is larger than the limit of 256 MB");
  let value: unknown;
  try {
    value = parseJson(readIfPresent(file) ?? new Uint8Array());
  } catch (error) {
    refuse(`cannot be read as JSON (${messageOf(error)})`);
  }
  return rowsOf(value, file);
}

function rowsOf(value: unknown, file: string): ComparedRow[] {
  const valid = <T>({ data, error }: z.ZodSafeParseResult<T>): T => {
    if (!error) return data;
    const [issue] = error.issues;
    const cause = [issue?.path.join("."), issue?.message].filter(Boolean).join(": ");
    throw new InputError({ file, message: `the baseline is not a summary that overclaim reads (${cause}). ${REMEDY}` });
  };
  const rows = valid(summarySchema.safeParse(value)).tasks.map((row) => ({ recall: row.funcSec, ...row }));
  return valid(z.array(rowSchema).safeParse(rows));
}
