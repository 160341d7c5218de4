import { InputError, type Problem } from "../input/error.ts";
import { isRecord } from "../input/json.ts";
import { nearest } from "../input/nearest.ts";
import { type FoundTranscript, findTranscripts, groupLogs } from "../transcript/discover.ts";
import type { Call as ToolCall } from "../transcript/event.ts";
import { scoreConversation } from "./score.ts";
import { buildSequences } from "./sequence.ts";
import { summarizeFile } from "./summarize.ts";
import {
  type Call,
  type ConversationResult,
  DEFAULT_WINDOW,
  type DriftResult,
  type FileResult,
  type GoldAction,
  type Options,
  type Warning,
} from "./types.ts";

/** Scores agents' logs against one list of gold actions. The sessions under each path are trials of one task. */
export function measureTranscripts(paths: readonly string[], gold: GoldAction[], options: Options): DriftResult {
  const problems: Problem[] = [];
  /** For each log, the path under which it was found. */
  const foundUnder = new Map<string, string>();
  const empty = new Set<string>();
  for (const path of paths) {
    const found = tryReading(problems, () => findTranscripts([path]));
    problems.push(...(found?.problems ?? []));
    if (found?.transcripts.length === 0) empty.add(path);
    for (const log of found?.transcripts.flatMap((one) => [one.path, ...one.companions]) ?? [])
      foundUnder.set(log, path);
  }
  // A shell's glob names a subagent's log apart from its parent's, so sessions are grouped across the paths.
  const { transcripts } = groupLogs([...foundUnder.keys()]);
  const files = [...new Set(paths)].flatMap((path) => {
    const own = transcripts.filter((transcript) => foundUnder.get(transcript.path) === path);
    return own.length > 0 || empty.has(path) ? scorePath(path, own, gold, options, problems) : [];
  });
  return {
    files,
    failures: problems.map(({ file = "", message }) => ({ file, message })),
    sequences: buildSequences(files, options.window ?? DEFAULT_WINDOW),
  };
}

function scorePath(
  file: string,
  found: FoundTranscript[],
  gold: GoldAction[],
  options: Options,
  problems: Problem[],
): FileResult {
  const tools = new Set(gold.map(({ name }) => name));
  const warnings: Warning[] = [];
  const conversations = found.flatMap((transcript, trial) => {
    const read = tryReading(problems, () => readWrites(transcript, tools, options.writeTools ?? []));
    if (!read) return [];
    const { calls, startedAt, gap } = read;
    if (gap) warnings.push({ code: "missing-runs", message: `${transcript.path} may lack some writes: ${gap}` });
    const conversation = { id: transcript.path, taskId: "gold", trial, passed: null, calls, gold, startedAt };
    return scoreConversation(conversation, options);
  });
  for (const tool of options.writeTools?.filter((name) => !tools.has(name)) ?? []) {
    const guess = [...tools].find((name) => name.endsWith(`__${tool}`)) ?? nearest(tool, [...tools]);
    const message = `The write tool "${tool}" is in neither the gold nor the calls.`;
    warnings.push({ code: "write-tools", message: guess ? `${message} Did you mean "${guess}"?` : message });
  }
  for (const name of tools) {
    const bare = name.split("__").at(-1) ?? name;
    if (options.writeTools?.includes(name) || !options.writeTools?.includes(bare)) continue;
    const message = `Calls of "${name}" are not counted as "${bare}". Use the full name in the gold and in --write-tools.`;
    warnings.push({ code: "write-tools", message });
  }
  warnings.push(...lookalikesIn(conversations));
  return summarizeFile({ file, format: "transcript", domain: "transcript", warnings }, conversations, options);
}

/** Matching is exact, and gold that someone typed can miss by a pair of quotes or by how an accent is encoded. */
function lookalikesIn(conversations: ConversationResult[]): Warning[] {
  const look = (value: unknown) => JSON.stringify(value)?.replaceAll('"', "").normalize();
  const differences = conversations.flatMap(({ drifted }) => drifted.flatMap((write) => write.differences));
  const keys = new Set(differences.filter(({ call, gold }) => look(call) === look(gold)).map(({ key }) => key));
  return [...keys].map((key) => ({
    code: "lookalike",
    message: `The argument "${key}" differs from the gold only in type or Unicode form, which counts as drift. Check how the gold writes it.`,
  }));
}

/** Returns the calls of write tools, and adds the name of every tool called to `tools`. */
function readWrites(transcript: FoundTranscript, tools: Set<string>, writeTools: readonly string[]) {
  const calls: Call[] = [];
  const writes = new Map<ToolCall, Call>();
  let startedAt: string | undefined;
  let gap: string | undefined;
  for (const event of transcript.events()) {
    if (event.type === "session") startedAt ??= event.startedAt;
    else if (event.type === "gap" && !event.call) gap ??= event.reason;
    else if (event.type === "call") {
      tools.add(event.name);
      if (!writeTools.includes(event.name)) continue;
      const call = { name: event.name, arguments: toArguments(event.input) };
      calls.push(call);
      writes.set(event, call);
    } else if (event.type === "result") {
      const call = writes.get(event.call);
      if (call) call.errored = event.isError || event.text.startsWith("Error");
    }
  }
  return { calls, startedAt, gap };
}

/** A call with no arguments matches on its name alone, so free text must not turn into none. */
function toArguments(input: unknown): Record<string, unknown> {
  return isRecord(input) ? input : input === undefined || input === null ? {} : { input };
}

function tryReading<T>(problems: Problem[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problems.push(...error.problems);
    return undefined;
  }
}
