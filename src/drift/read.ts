import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isRecord } from "../input/check.ts";
import { InputError } from "../input/error.ts";
import { utf8Chunks } from "./bytes.ts";
import { type Cursor, cursorOver, eachItem, eachMember, expectEnd, peek, readValue } from "./scan.ts";
import { conversationOf, field, goldOf, idOf } from "./simulation.ts";
import type { Conversation, GoldAction, Source } from "./types.ts";

const OTHER_KIND = "Give a results file or folder of tau2-bench or tau-bench.";

/** What a file says apart from its runs. Nothing else of `info` is kept, because it can hold an API key. */
export interface Header {
  format: Source["format"];
  info?: { domain: string | undefined; solo: boolean; trials: number | undefined };
  tasks?: Map<string, GoldAction[]>;
  /** How many runs a directory's index lists. */
  indexed?: number;
}

/** Hands over each run as it is read, with as much of the header as has been read by then. */
export function readResults(path: string, onRun: (run: Conversation, header: Header) => void): Header {
  const file = statSync(path).isDirectory() ? indexIn(path) : path;
  const header: Header = { format: "tau2" };
  let runs = 0;
  let listsRuns = false;
  const add = (run: unknown): void => onRun(conversationOf(run, runs++), header);
  const addOriginal = (run: unknown): void => {
    if (!isRecord(run) || !("traj" in run)) {
      throw new InputError(`is a list, but not of tau-bench runs (no "traj"), and has no "tasks". ${OTHER_KIND}`);
    }
    // tau-bench records a run that crashed with an error in place of its task.
    const conversation = conversationOf(run, runs++);
    if (isRecord(field(run, "info", "task"))) header.tasks?.set(conversation.taskId, conversation.gold);
    else if (field(run, "info", "error") !== undefined) conversation.ending = "infrastructure_error";
    onRun(conversation, header);
  };
  scanning(file, (cursor) => {
    if (peek(cursor) === "[") {
      Object.assign(header, { format: "tau1", tasks: new Map() });
      eachItem(cursor, addOriginal);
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
    eachItem(cursor, (task) => {
      const id = idOf(field(task, "id"));
      if (id !== undefined) tasks.set(id, goldOf(field(task, "evaluation_criteria", "actions")));
    });
    header.tasks = tasks;
    return;
  }
  const value = readValue(cursor);
  if (key === "simulation_index" && Array.isArray(value)) header.indexed = value.length;
  if (key !== "info") return;
  const trials = field(value, "num_trials");
  header.info = {
    domain: idOf(field(value, "environment_info", "domain_name")),
    solo: idOf(field(value, "agent_info", "implementation"))?.includes("solo") ?? false,
    trials: typeof trials === "number" ? trials : undefined,
  };
}

function indexIn(folder: string): string {
  const file = ["results.json", "results.json.gz"].map((name) => join(folder, name)).find((path) => existsSync(path));
  if (file !== undefined) return file;
  throw new InputError("is a folder with no results.json. Give the folder of one run, or name the results files.");
}

function readRuns(folder: string, add: (run: unknown) => void): void {
  // A leading dot marks the side files that macOS adds to a copy.
  const names = readdirSync(folder).filter((name) => /\.json(?:\.gz)?$/.test(name) && !name.startsWith("."));
  for (const name of names.sort()) {
    try {
      scanning(join(folder, name), (cursor) => add(readValue(cursor)));
    } catch (error) {
      throw error instanceof InputError ? new InputError(`simulations/${name}: ${error.message}`) : error;
    }
  }
}

function scanning(file: string, read: (cursor: Cursor) => void): void {
  const chunks = utf8Chunks(file);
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
