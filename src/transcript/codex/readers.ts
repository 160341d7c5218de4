import { stringOf } from "../../input/json.ts";
import type { LogEvent, Reader } from "../event.ts";
import { readHead } from "../lines.ts";
import { headRecords } from "../records.ts";
import { dropUnconfirmed } from "../unconfirmed.ts";
import { type Ending, NO_ANSWER } from "./ending.ts";
import { readPrinted } from "./printed.ts";
import { readRollout } from "./rollout.ts";
import type { Spawns } from "./spawns.ts";
import { isStream, readStream } from "./stream.ts";
import { isRollout, listThreads, missingRollout, readThread, rolloutsNear, type Thread } from "./thread.ts";

/** What `codex exec --json` prints. Only with its rollout does it show what the model saw. */
export const codexStream: Reader = {
  format: "codex-stream",
  detect: (head) => isStream(headRecords(head)),
  identify(path) {
    const id = streamId(path);
    return id === undefined ? undefined : { id };
  },
  *read(path, companions) {
    const id = streamId(path);
    const given = listThreads(companions);
    const main = id === undefined ? findMainThread(given) : given.find((thread) => thread.id === id);
    if (!main) {
      const ending = yield* readStream(path);
      yield missingRollout("Codex's standard output does not show what its model saw.", id);
      yield { type: "end", ...ending };
      return;
    }
    yield { type: "file", path };
    const recorded = yield* dropUnconfirmed(readThreads(main, given), readPrinted(path, main));
    const printed = readEnding(readStream(path));
    if (printed.finalMessage !== "" && printed.finalMessage.trim() !== recorded.finalMessage.trim()) {
      yield missingRollout("The rollout does not end as Codex's standard output does.", id);
    }
    // Older rollouts record no error, so an ending that the stream states stands.
    const isStated = printed.finalMessage !== "" || (printed.failure && printed.failure.cause !== "process");
    const hasEnded = recorded.finalMessage !== "" || recorded.failure;
    yield { type: "end", ...(hasEnded && !isStated ? recorded : printed) };
  },
};

/** What Codex keeps under `~/.codex/sessions`. */
export const codexRollout: Reader = {
  format: "codex-rollout",
  detect: (head) => isRollout(headRecords(head)),
  primary: (paths) => findMainThread(listThreads(paths))?.path,
  identify(path) {
    const thread = readThread(path);
    return thread && { id: thread.id, ...(thread.parent && { parent: thread.parent }) };
  },
  *read(path, companions) {
    const main = readThread(path);
    yield { type: "end", ...(main ? yield* readThreads(main, listThreads(companions)) : NO_ANSWER) };
  },
};

/** Reads a thread, then its subagents and theirs. */
function* readThreads(main: Thread, given: Thread[]): Generator<LogEvent, Ending> {
  const history = new Set<string>();
  const read = new Set<string>();
  function* readFamily(thread: Thread, actor: string): Generator<LogEvent, Ending> {
    read.add(thread.id);
    const { ending, spawns } = yield* readRollout(thread, actor, history);
    const children = findChildren(thread, spawns, given);
    for (const child of children) if (!read.has(child.id)) yield* readFamily(child, child.id);
    const found = new Set(children.map((child) => child.id));
    const lost = [...spawns.ids].filter((id) => !found.has(id) && !read.has(id));
    for (const id of lost) yield missingRollout("The log of a subagent is missing.", id);
    if (found.size + lost.length < spawns.started) yield missingRollout("The log of a subagent is missing.");
    return ending;
  }
  return yield* readFamily(main, "");
}

function findChildren(parent: Thread, { ids, started }: Spawns, given: Thread[]): Thread[] {
  const isChild = (thread: Thread) => ids.has(thread.id) || (thread.parent === parent.id && !thread.housekeeping);
  const children = given.filter(isChild);
  const wanted = [...ids].filter((id) => !children.some((child) => child.id === id));
  const hasUnnamed = started > children.length + wanted.length;
  if (wanted.length === 0 && !hasUnnamed) return children;
  const near = rolloutsNear(parent.path).filter((path) => hasUnnamed || wanted.some((id) => path.includes(id)));
  return [...children, ...listThreads(near).filter(isChild)];
}

/** The newest thread that no other of these started. */
function findMainThread(threads: Thread[]): Thread | undefined {
  const roots = threads.filter((thread) => !threads.some((other) => other.id === thread.parent));
  return roots.findLast((thread) => thread.parent === undefined && !thread.housekeeping) ?? roots.at(-1);
}

function streamId(path: string): string | undefined {
  return stringOf(headRecords(readHead(path).text).find((record) => record.type === "thread.started")?.thread_id);
}

function readEnding(events: Generator<LogEvent, Ending>): Ending {
  let step = events.next();
  while (!step.done) step = events.next();
  return step.value;
}
