import { z } from "zod";
import { codeOf, messageOf } from "../../input/error.ts";
import { isRecord } from "../../input/json.ts";
import type { ToolCall } from "../model/request.ts";
import { confine, findMatches, listFiles, readLines, relativeName, ToolError } from "./files.ts";

export interface ToolContext {
  /** The workspace's real path. */
  root: string;
  /** The most characters that one result may hold, not counting its closing note. */
  maxLength: number;
  signal: AbortSignal;
}

const SEARCH_MS = 20_000;
const MAX_MATCHES = 10_000;
const MAX_MATCH_WIDTH = 500;

const countArgument = (meaning: string) => z.coerce.number().int().min(0).optional().describe(meaning);
const pathArgument = z.string().optional().describe("A folder, a file or a glob. Default: the whole workspace.");

const TOOLS = {
  list: defineTool(
    "Lists the files under a folder, at any depth.",
    z.object({ path: pathArgument, offset: countArgument("The first entry to show, from 1.") }),
    async ({ path = ".", offset }, { root, maxLength }) => {
      const names = (await listFiles(root, path)).map((file) => relativeName(root, file));
      return formatPage(names, "files", maxLength, offset);
    },
  ),
  read: defineTool(
    "Shows a text file with line numbers. A long file comes in parts.",
    z.object({
      path: z.string().describe("The file, relative to the workspace."),
      offset: countArgument("The first line to show, from 1."),
      limit: countArgument("The most lines to show."),
    }),
    async ({ path, offset, limit }, { root, maxLength }) => {
      const rows = (await readLines(await confine(root, path))).map((line, at) => `${at + 1}\t${line}`);
      return formatPage(rows, "lines", maxLength, offset, limit);
    },
  ),
  grep: defineTool(
    "Searches files for lines that match a regular expression.",
    z.object({
      pattern: z.string().max(2000).describe("A JavaScript regular expression. Start with (?i) to ignore case."),
      path: pathArgument,
      offset: countArgument("The first match to show, from 1."),
    }),
    async ({ pattern, path = ".", offset }, context) => {
      const { rows, stopped } = await search(pattern, path, context);
      const note = stopped ? "\n[The search stopped early. Narrow the pattern or the path.]" : "";
      return formatPage(rows, "matches", context.maxLength, offset) + note;
    },
  ),
};

export const TOOL_DEFINITIONS = Object.fromEntries(
  Object.entries(TOOLS).map(([name, { description, schema }]) => [name, { description, schema }]),
);

/** Runs one call. A bad call is answered with an error message that the model can act on. */
export async function runTool(
  { name, input }: ToolCall,
  context: ToolContext,
): Promise<{ text: string; isError: boolean }> {
  try {
    const found = Object.entries(TOOLS).find(([known]) => known === name)?.[1];
    if (!found) throw new ToolError(`There is no such tool. Use ${Object.keys(TOOLS).join(", ")}.`);
    return { text: await found.run(input, context), isError: false };
  } catch (error) {
    if (!(error instanceof ToolError) && !codeOf(error)) throw error;
    return { text: error instanceof ToolError ? error.message : `That failed: ${codeOf(error)}.`, isError: true };
  }
}

function defineTool<T>(
  description: string,
  shape: z.ZodType<T>,
  act: (input: T, context: ToolContext) => Promise<string>,
) {
  const { $schema: _, ...schema } = z.toJSONSchema(shape, {
    // llama.cpp turns bounds into a grammar, which it then finds too large to use. They are checked here anyway.
    override({ jsonSchema }) {
      for (const bound of ["minimum", "maximum", "maxLength"]) delete jsonSchema[bound];
    },
  });
  const run = (input: unknown, context: ToolContext): Promise<string> => {
    if (!isRecord(input)) throw new ToolError("The arguments must be one JSON object.");
    // Models write null for an argument that they mean to leave out.
    const parsed = shape.safeParse(Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)));
    if (!parsed.success) throw new ToolError(`The arguments are wrong:\n${z.prettifyError(parsed.error)}`);
    return act(parsed.data, context);
  };
  return { description, schema, run };
}

/** One page of rows, with a note on how to get the next. A row is truncated only if it alone is past the limit. */
function formatPage(rows: string[], unit: string, maxLength: number, offset = 1, limit = 0): string {
  const from = Math.max(1, offset);
  if (from > rows.length) return `[There are ${rows.length} ${unit}.]`;
  const shown: string[] = [];
  let left = maxLength;
  for (const row of rows.slice(from - 1, limit > 0 ? from - 1 + limit : undefined)) {
    left -= row.length + 1;
    if (left < 0 && shown.length > 0) break;
    shown.push(truncate(row, maxLength));
  }
  const to = from + shown.length - 1;
  if (to < rows.length) shown.push(`[Showing ${unit} ${from}-${to} of ${rows.length}. Use offset ${to + 1} for more.]`);
  return shown.join("\n");
}

function truncate(row: string, width: number): string {
  return row.length > width ? `${row.slice(0, width).replace(/[\ud800-\udbff]$/, "")}... [truncated]` : row;
}

async function search(source: string, path: string, { root, signal }: ToolContext) {
  const pattern = compilePattern(source);
  const deadline = Date.now() + SEARCH_MS;
  const rows: string[] = [];
  for (const file of await listFiles(root, path)) {
    if (signal.aborted || Date.now() > deadline || rows.length >= MAX_MATCHES) return { rows, stopped: true };
    const lines = await readLines(file).catch(() => []);
    for (const at of findMatches(pattern, lines)) {
      rows.push(`${relativeName(root, file)}:${at + 1}:${truncate(lines[at] ?? "", MAX_MATCH_WIDTH)}`);
    }
  }
  return { rows, stopped: false };
}

function compilePattern(source: string): RegExp {
  try {
    return source.startsWith("(?i)") ? new RegExp(source.slice(4), "i") : new RegExp(source);
  } catch (error) {
    throw new ToolError(messageOf(error));
  }
}
