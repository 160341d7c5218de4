import { z } from "zod";
import { codeOf, messageOf } from "../../input/error.ts";
import { isFields } from "../../transcript/json.ts";
import type { ToolCall } from "../model/request.ts";
import { confine, filesAt, linesOf, matching, nameOf, Refusal } from "./files.ts";

export interface Reach {
  /** The workspace's real path. */
  root: string;
  /** The most characters that one result may hold, less its closing note. */
  room: number;
  signal: AbortSignal;
}

const SEARCH_MS = 20_000;
const MAX_MATCHES = 10_000;
const MAX_MATCH_WIDTH = 500;

const count = (meaning: string) => z.coerce.number().int().min(0).optional().describe(meaning);
const under = z.string().optional().describe("A folder, a file or a glob. Default: the whole workspace.");

const TOOLS = {
  list: tool(
    "Lists the files under a folder, at any depth.",
    z.object({ path: under, offset: count("The first entry to show, from 1.") }),
    async ({ path = ".", offset }, { root, room }) => {
      const names = (await filesAt(root, path)).map((place) => nameOf(root, place));
      return page(names, "files", room, offset);
    },
  ),
  read: tool(
    "Shows a text file with line numbers. A long file comes in parts.",
    z.object({
      path: z.string().describe("The file, relative to the workspace."),
      offset: count("The first line to show, from 1."),
      limit: count("The most lines to show."),
    }),
    async ({ path, offset, limit }, { root, room }) => {
      const rows = (await linesOf(await confine(root, path))).map((line, at) => `${at + 1}\t${line}`);
      return page(rows, "lines", room, offset, limit);
    },
  ),
  grep: tool(
    "Searches files for lines that match a regular expression.",
    z.object({
      pattern: z.string().max(2000).describe("A JavaScript regular expression. Start with (?i) to ignore case."),
      path: under,
      offset: count("The first match to show, from 1."),
    }),
    async ({ pattern, path = ".", offset }, reach) => {
      const { rows, stopped } = await search(pattern, path, reach);
      const note = stopped ? "\n[The search stopped early. Narrow the pattern or the path.]" : "";
      return page(rows, "matches", reach.room, offset) + note;
    },
  ),
};

export const OFFERED = Object.fromEntries(
  Object.entries(TOOLS).map(([name, { description, schema }]) => [name, { description, schema }]),
);

/** Whatever the model asked for, it gets an answer that it can act on. */
export async function runTool({ name, input }: ToolCall, reach: Reach): Promise<{ text: string; isError: boolean }> {
  try {
    if (!Object.hasOwn(TOOLS, name)) throw new Refusal(`There is no such tool. Use ${Object.keys(TOOLS).join(", ")}.`);
    return { text: await TOOLS[name as keyof typeof TOOLS].run(input, reach), isError: false };
  } catch (error) {
    if (!(error instanceof Refusal) && !codeOf(error)) throw error;
    return { text: error instanceof Refusal ? error.message : `That failed: ${codeOf(error)}.`, isError: true };
  }
}

function tool<T>(description: string, shape: z.ZodType<T>, act: (input: T, reach: Reach) => Promise<string>) {
  const { $schema: _, ...schema } = z.toJSONSchema(shape, {
    // llama.cpp turns bounds into a grammar, which it then finds too large to use. They are checked here anyway.
    override({ jsonSchema }) {
      for (const bound of ["minimum", "maximum", "maxLength"]) delete jsonSchema[bound];
    },
  });
  const run = (input: unknown, reach: Reach): Promise<string> => {
    if (!isFields(input)) throw new Refusal("The arguments must be one JSON object.");
    // Models write null for an argument that they mean to leave out.
    const parsed = shape.safeParse(Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)));
    if (!parsed.success) throw new Refusal(`The arguments are wrong:\n${z.prettifyError(parsed.error)}`);
    return act(parsed.data, reach);
  };
  return { description, schema, run };
}

/** Whole rows only, unless a single one is larger than the room. */
function page(rows: string[], unit: string, room: number, offset = 1, limit = 0): string {
  const from = Math.max(1, offset);
  if (from > rows.length) return `[There are ${rows.length} ${unit}.]`;
  const shown: string[] = [];
  let left = room;
  for (const row of rows.slice(from - 1, limit > 0 ? from - 1 + limit : undefined)) {
    left -= row.length + 1;
    if (left < 0 && shown.length > 0) break;
    shown.push(cut(row, room));
  }
  const to = from + shown.length - 1;
  if (to < rows.length) shown.push(`[Showing ${unit} ${from}-${to} of ${rows.length}. Use offset ${to + 1} for more.]`);
  return shown.join("\n");
}

function cut(row: string, width: number): string {
  return row.length > width ? `${row.slice(0, width).replace(/[\ud800-\udbff]$/, "")}... [truncated]` : row;
}

async function search(source: string, path: string, { root, signal }: Reach) {
  const pattern = patternOf(source);
  const deadline = Date.now() + SEARCH_MS;
  const rows: string[] = [];
  for (const place of await filesAt(root, path)) {
    if (signal.aborted || Date.now() > deadline || rows.length >= MAX_MATCHES) return { rows, stopped: true };
    const lines = await linesOf(place).catch(() => []);
    for (const at of matching(pattern, lines)) {
      rows.push(`${nameOf(root, place)}:${at + 1}:${cut(lines[at] ?? "", MAX_MATCH_WIDTH)}`);
    }
  }
  return { rows, stopped: false };
}

function patternOf(source: string): RegExp {
  try {
    return source.startsWith("(?i)") ? new RegExp(source.slice(4), "i") : new RegExp(source);
  } catch (error) {
    throw new Refusal(messageOf(error));
  }
}
