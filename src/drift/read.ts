import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../input/error.ts";
import { transcodeToUtf8 } from "../input/text.ts";
import { readChunks } from "./bytes.ts";
import { infoSchema, readNumber, runSchema, taskSchema } from "./results-schema.ts";
import { type Cursor, cursorOver, eachItem, eachMember, expectEnd, peek, readValue } from "./scan.ts";
import { type RecordedConversation, toConversation, toGoldAction } from "./simulation.ts";
import type { GoldAction, Source } from "./types.ts";

const OTHER_KIND = "Give a results file or folder of tau2-bench or tau-bench.";

/** What a file says apart from its runs. */
export interface Header {
  format: Source["format"];
  info?: { domain: string | undefined; solo: boolean; trials: number | undefined };
  tasks?: Map<string, GoldAction[]>;
  /** How many runs a directory's index lists. */
  indexed?: number;
}

/** Calls `onRun` for each run as it is read, with as much of the header as has been read by then. */
export function readResults(path: string, onRun: (run: RecordedConversation, header: Header) => void): Header {
  const file = statSync(path).isDirectory() ? findIndexFile(path) : path;
  const header: Header = { format: "tau2" };
  let runs = 0;
  let listsRuns = false;
  const add = (value: unknown): void => onRun(toConversation(runSchema.safeParse(value).data, runs++), header);
  const addTau1Run = (value: unknown): void => {
    const run = runSchema.safeParse(value).data;
    if (run?.traj === undefined) {
      throw new InputError(`is a list, but not of tau-bench runs (no "traj"), and has no "tasks". ${OTHER_KIND}`);
    }
    const conversation = toConversation(run, runs++);
    // tau-bench records a run that crashed with an error in place of its task.
    if (run.info?.task) header.tasks?.set(conversation.taskId, conversation.gold);
    else if (run.info?.error !== undefined) conversation.ending = "infrastructure_error";
    onRun(conversation, header);
  };
  scanFile(file, (cursor) => {
    if (peek(cursor) === "[") {
      Object.assign(header, { format: "tau1", tasks: new Map() });
      eachItem(cursor, addTau1Run);
      return;
    }
    eachMember(cursor, (key) => {
      if (key !== "simulations" || peek(cursor) !== "[") return readHeader(cursor, key, header);
      listsRuns = true;
      eachItem(cursor, add);
    });
  });
  const folder = join(dirname(file), "simulations");
  const isIndex = basename(file).startsWith("results.json") || header.indexed !== undefined;
  if (header.format === "tau2" && runs === 0 && isIndex && existsSync(folder)) {
    header.format = "tau2-directory";
    readRuns(folder, add);
  }
  if (header.format === "tau2" && !listsRuns && !header.tasks) {
    throw new InputError(`is JSON of another kind: it has no "tasks" and no "simulations". ${OTHER_KIND}`);
  }
  if (runs === 0) throw new InputError(`holds no simulations, and has none in a folder beside it. ${OTHER_KIND}`);
  if (!header.tasks?.size) {
    throw new InputError(
      'has no "tasks", so its gold actions are unknown. Give the results as the benchmark wrote them.',
    );
  }
  return header;
}

function readHeader(cursor: Cursor, key: string, header: Header): void {
  if (key === "tasks" && peek(cursor) === "[") {
    const tasks = new Map<string, GoldAction[]>();
    eachItem(cursor, (value) => {
      const task = taskSchema.parse(value);
      const id = task?.id?.toString();
      if (id !== undefined) tasks.set(id, task?.evaluation_criteria?.actions?.map(toGoldAction) ?? []);
    });
    header.tasks = tasks;
    return;
  }
  const value = readValue(cursor);
  if (key === "simulation_index" && Array.isArray(value)) header.indexed = value.length;
  if (key !== "info") return;
  const info = infoSchema.parse(value);
  header.info = {
    domain: info?.environment_info?.domain_name?.toString(),
    solo: info?.agent_info?.implementation?.includes("solo") ?? false,
    trials: readNumber(info?.num_trials, 'its "num_trials"'),
  };
}

function findIndexFile(folder: string): string {
  const file = ["results.json", "results.json.gz"].map((name) => join(folder, name)).find((path) => existsSync(path));
  if (file !== undefined) return file;
  throw new InputError("is a folder with no results.json. Give the folder of one run, or name the results files.");
}

function readRuns(folder: string, add: (run: unknown) => void): void {
  // A leading dot marks the side files that macOS adds to a copy.
  const names = readdirSync(folder).filter((name) => /\.json(?:\.gz)?$/.test(name) && !name.startsWith("."));
  for (const name of names.sort()) {
    try {
      scanFile(join(folder, name), (cursor) => add(readValue(cursor)));
    } catch (error) {
      throw error instanceof InputError ? new InputError(`simulations/${name}: ${error.message}`) : error;
    }
  }
}

function scanFile(file: string, read: (cursor: Cursor) => void): void {
  const chunks = transcodeToUtf8(readChunks(file));
  try {
    const cursor = cursorOver(chunks);
    const first = peek(cursor);
    if (first === "") throw new InputError(`is empty. ${OTHER_KIND}`);
    if (cursor.chunk.toString("latin1", 0, 40).startsWith("version https://git-lfs")) {
      throw new InputError("is a Git LFS pointer, not the results. Run `git lfs pull`.");
    }
    if (first !== "{" && first !== "[") throw new InputError(`is not JSON. ${OTHER_KIND}`);
    read(cursor);
    expectEnd(cursor);
  } finally {
    chunks.return();
  }
}
