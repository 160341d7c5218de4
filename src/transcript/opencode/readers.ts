import { basename, dirname } from "node:path";
import type { LogEvent, Reader } from "../event.ts";
import { readHead } from "../lines.ts";
import { countDisagreements } from "./compare.ts";
import { createConversation } from "./conversation.ts";
import { type Ending, toEndEvent } from "./ending.ts";
import { exportIdentity, exportsIn, type Identity, streamIdentity } from "./files.ts";
import { damagedExport, describeExport, readExport, readStream } from "./log.ts";

/** What `opencode run --format json` prints. It has no subagent's calls. */
export const opencodeStream: Reader = {
  format: "opencode-stream",
  detect: (head) => streamIdentity(head) !== undefined,
  identify: identifyStream,
  read: (path, companions) => readAttempt(path, companions, true),
};

/** What `opencode export <session>` prints. */
export const opencodeExport: Reader = {
  format: "opencode-export",
  detect: (head) => exportIdentity(head) !== undefined,
  identify: identifyExport,
  primary(paths) {
    const files = describe(paths);
    const tops = files.filter(({ parent }) => !files.some(({ id }) => id === parent));
    return (tops.find(({ parent }) => parent === undefined) ?? tops[0])?.path;
  },
  read: (path, companions) => readAttempt(path, companions, false),
};

/** The ids of a log's session and of the subagents that it started, each of which has to be exported. */
export function listSessionIds(path: string): string[] {
  const exported = identifyExport(path);
  const own = exported ?? identifyStream(path);
  if (!own) return [];
  const ids = [own.id];
  const note = (id: string): LogEvent[] => {
    ids.push(id);
    return [];
  };
  for (const _ of (exported ? readExport : readStream)(path, createConversation(""), note));
  return ids;
}

type Export = Identity & { path: string };

const MAX_DEPTH = 100;

/**
 * The session's export is read first, since it holds the most, and the stream adds what that lacks. If they disagree,
 * only the stream counts.
 */
function* readAttempt(path: string, companions: string[], stream: boolean): Generator<LogEvent> {
  const main = (stream ? identifyStream(path) : identifyExport(path))?.id ?? "";
  const given = describe(stream ? companions : [path, ...companions]);
  const read = new Set([main]);
  let beside: Export[] | undefined;

  function* subagent(id: string, depth = 1): Generator<LogEvent> {
    if (read.has(id)) return;
    read.add(id);
    let file = given.find((each) => each.id === id);
    if (!file) {
      beside ??= exportsIn(dirname(path));
      file = beside.find((each) => each.id === id);
    }
    if (!file || depth > MAX_DEPTH) return yield missing(id);
    const events = readExport(file.path, createConversation(id), (child) => subagent(child, depth + 1));
    let step = events.next();
    for (; !step.done; step = events.next()) if (step.value.type !== "session") yield step.value;
    if (!step.value) yield damagedExport(file.path, id);
    yield* children(id, depth + 1);
  }

  /** A call that failed or never ended may not name the session that it started. */
  function* children(parent: string, depth: number): Generator<LogEvent> {
    for (const file of given) if (file.parent === parent) yield* subagent(file.id, depth);
  }

  const conversation = createConversation("");
  const own = given.find(({ id }) => id === main);
  const disagreements = stream && own ? countDisagreements(path, own.path) : 0;
  if (own && disagreements > 0) return yield* readStreamAlone(path, own.path, disagreements);
  const exported = own && (yield* readExport(own.path, conversation, subagent));
  const endings: Ending[] = exported ? [exported] : [];
  if (stream) endings.unshift(yield* readStream(path, conversation, subagent));
  else if (!exported) yield damagedExport(path, main);
  yield* children(main, 1);
  yield toEndEvent(endings);
}

/** The exports of subagents come from the same database, so they are not believed either. */
function* readStreamAlone(path: string, exportPath: string, disagreements: number): Generator<LogEvent> {
  for (const event of readExport(exportPath, createConversation(""), () => [])) {
    if (event.type === "file" || event.type === "session") yield event;
  }
  const text = `${basename(exportPath)} disagrees with opencode's output on ${disagreements} of the tool results. The agent can alter its session, so only the output counts.`;
  yield { type: "note", text };
  const distrust = (id: string): LogEvent[] => [
    { type: "gap", reason: `The log of subagent ${id} is not used, because the session of its parent was altered.` },
  ];
  yield toEndEvent([yield* readStream(path, createConversation(""), distrust)]);
}

function missing(id: string): LogEvent {
  const reason =
    `The log of subagent ${id} is missing. It is in opencode's database: ` +
    `run ${describeExport(id, `${id}.json`)} in the folder of its parent's log.`;
  return { type: "gap", reason };
}

function describe(paths: string[]): Export[] {
  return paths.flatMap((path) => {
    const identity = identifyExport(path);
    return identity ? [{ ...identity, path }] : [];
  });
}

function identifyExport(path: string): Identity | undefined {
  return exportIdentity(readHead(path).text);
}

function identifyStream(path: string): Identity | undefined {
  return streamIdentity(readHead(path).text) ?? streamIdentity(readHead(path, 16 << 20).text);
}
