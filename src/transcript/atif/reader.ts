import { realpathSync } from "node:fs";
import { basename, dirname, resolve, sep } from "node:path";
import { canonicalJson, hashOf } from "../../input/hash.ts";
import { type Fields, fieldsOf, itemsOf, stringOf, textOf } from "../../input/json.ts";
import type { Failure, LogEvent, LoggedGap, LoggedResult, Reader } from "../event.ts";
import { classifyFailure, failureInNotice } from "../failure.ts";
import { createHold, type Hold } from "../hold.ts";
import { MAX_RECORD_LENGTH, sizeOf } from "../lines.ts";
import { documentStart, readDocument } from "../records.ts";
import { sumTokens, type Tokens } from "../tokens.ts";
import { ATTACHMENT, describeCall } from "../tools/describe.ts";
import { ANSWERING_TOOLS, type Exchange, OBSERVATION, readExchanges, readFinalMessage, readTokens } from "./step.ts";

/** The Agent Trajectory Interchange Format, v1.0 to v1.8. */
export const atif: Reader = {
  format: "atif",
  detect: (head) => documentStart(head) !== undefined && /"schema_version"\s{0,9}:\s{0,9}"ATIF-v/.test(head),
  primary(paths) {
    const linked = new Set(
      paths.flatMap((path) => linksIn(readDocument(path) ?? {}).map((link) => locate(link, path, path, paths))),
    );
    return paths.find((path) => !linked.has(realpathSync(path)));
  },
  // Siblings may share a session_id, so a trajectory is known by its file.
  identify: (path) => ({
    id: realpathSync(path),
    children: linksIn(readDocument(path) ?? {}).flatMap((link) => locate(link, path, path, []) ?? []),
  }),
  read,
};

const MAX_DEPTH = 100;

interface Walk {
  root: string;
  companions: string[];
  /** Files and embedded trajectories already entered: links may repeat or form a cycle. */
  entered: Set<string | Fields>;
  hold: Hold<LoggedResult | LoggedGap>;
  /** Hashes of the exchanges so far, for recognising their copies. */
  exchanges: Set<string>;
  subagents: number;
  finalMessage: string;
}

/** A trajectory, the file that holds it, and the trajectories that it is embedded in. */
interface Place {
  trajectory: Fields;
  file: string;
  outer: Fields[];
  depth: number;
}

function* read(path: string, companions: string[]): Generator<LogEvent> {
  yield { type: "file", path };
  const trajectory = readDocument(path);
  if (!isReadable(trajectory)) {
    const message = `${basename(path)} is cut off, damaged, over ${MAX_RECORD_LENGTH >> 20} MB or not ATIF v1.`;
    yield gap(message);
    yield { type: "end", finalMessage: "", failure: { cause: "process", message } };
    return;
  }
  const agent = fieldsOf(trajectory.agent);
  const steps = itemsOf(trajectory.steps);
  yield {
    type: "session",
    cwd: stringOf(fieldsOf(trajectory.extra).cwd ?? fieldsOf(agent.extra).cwd),
    model: stringOf(agent.model_name ?? steps.find((step) => step.model_name)?.model_name),
    cliVersion: stringOf(agent.version),
    startedAt: stringOf(steps[0]?.timestamp),
  };
  const walk: Walk = {
    root: path,
    companions,
    entered: new Set([realpathSync(path)]),
    hold: createHold(),
    exchanges: new Set(),
    subagents: 0,
    finalMessage: "",
  };
  const usage = yield* readActor(walk, { trajectory, file: path, outer: [], depth: 0 }, "");
  if (usage) yield { type: "usage", ...usage };
  const exported = fieldsOf(fieldsOf(trajectory.extra).overclaim);
  for (const reason of [exported.gaps ?? []].flat()) yield gap(String(reason));
  const recorded = stringOf(fieldsOf(exported.failure).message);
  const failure: Failure | undefined =
    recorded === undefined ? failureInNotice(walk.finalMessage) : classifyFailure(recorded);
  yield failure ? { type: "end", finalMessage: "", failure } : { type: "end", finalMessage: walk.finalMessage };
}

/** Reads a trajectory, its subagents and its continuations, and returns their usage. */
function* readActor(walk: Walk, start: Place, actor: string): Generator<LogEvent, Tokens | undefined> {
  const parts: (Tokens | undefined)[] = [];
  let stated: Tokens | undefined;
  for (let place: Place | undefined = start; place; ) {
    const { trajectory }: Place = place;
    for (const step of itemsOf(trajectory.steps)) {
      yield* readStep(walk, step, actor);
      if (step.is_copied_context === true) continue;
      parts.push(readTokens(step.metrics, ""));
      for (const ref of listSubagentRefs(step)) parts.push(yield* readSubagent(walk, yield* follow(walk, place, ref)));
    }
    for (const child of itemsOf(trajectory.subagent_trajectories))
      parts.push(yield* readSubagent(walk, embedded(walk, place, child)));
    stated = larger(stated, readTokens(trajectory.final_metrics, "total_"));
    const next = stringOf(trajectory.continued_trajectory_ref);
    if (next && actor === "") walk.finalMessage = "";
    place = next ? yield* follow(walk, place, { trajectory_path: next }) : undefined;
  }
  return larger(stated, sumTokens(parts));
}

function* readSubagent(walk: Walk, place: Place | undefined): Generator<LogEvent, Tokens | undefined> {
  if (!place) return undefined;
  if (place.depth <= MAX_DEPTH) return yield* readActor(walk, place, `subagent-${++walk.subagents}`);
  yield gap(`Subagents nested more than ${MAX_DEPTH} deep are not read.`);
  return undefined;
}

function* readStep(walk: Walk, step: Fields, actor: string): Generator<LogEvent> {
  const copied = step.is_copied_context === true;
  const byAgent = step.source === "agent";
  const time = stringOf(step.timestamp);
  if (!copied) {
    if (byAgent && step.llm_call_count !== 0) yield* walk.hold.release(actor);
    if (byAgent && actor === "") walk.finalMessage = readFinalMessage(step);
    const text = textOf(step.message);
    if (text !== "" && step.source !== "system")
      yield { type: "message", actor, role: byAgent ? "agent" : "user", text, time };
  }
  const exchanges = readExchanges(step);
  // One result that names no call answers them all.
  const pooled = exchanges.length > itemsOf(step.tool_calls).length;
  for (const exchange of exchanges) {
    const key = hashExchange(exchange);
    // A copy counts only when its original is not at hand.
    if (copied && walk.exchanges.has(key)) continue;
    walk.exchanges.add(key);
    const { id, name, input, result } = exchange;
    // An exported transcript keeps the names of the calls that its reader made up.
    const implicit = name === OBSERVATION || name === ATTACHMENT;
    yield { type: "call", actor, id, ...describeCall(name, input), implicit, time };
    if (result) walk.hold.add(actor, { type: "result", actor, id, ...result, time });
    else if (!pooled && !copied && !ANSWERING_TOOLS.has(name)) {
      walk.hold.add(actor, { ...gap(`The log lacks the result of the ${name} call ${id}.`), call: { actor, id } });
    }
  }
}

function hashExchange({ name, input, result }: Exchange): string {
  return hashOf(`${name}\0${canonicalJson(input)}\0${result?.text}`);
}

/** The trajectory that a reference names. Undefined if it was read already, or cannot be found, which is a gap. */
function* follow(walk: Walk, from: Place, ref: Fields): Generator<LogEvent, Place | undefined> {
  const id = stringOf(ref.trajectory_id);
  const inScope = [from.trajectory, ...from.outer].flatMap((owner) => itemsOf(owner.subagent_trajectories));
  const child = id === undefined ? undefined : inScope.find((candidate) => candidate.trajectory_id === id);
  if (child) return embedded(walk, from, child);

  const link = stringOf(ref.trajectory_path);
  const file = link === undefined ? undefined : locate(link, from.file, walk.root, walk.companions);
  if (file !== undefined && walk.entered.has(file)) return undefined;
  if (file !== undefined) yield { type: "file", path: file };
  const trajectory = file === undefined ? undefined : readDocument(file);
  if (file !== undefined && isReadable(trajectory)) {
    walk.entered.add(file);
    return { trajectory, file, outer: [], depth: from.depth + 1 };
  }
  const name = JSON.stringify(link ?? id ?? stringOf(ref.session_id) ?? "");
  yield gap(
    `${basename(from.file)} refers to the trajectory ${name}, which is neither embedded in it nor a readable file in its folder.`,
  );
  return undefined;
}

function embedded(walk: Walk, from: Place, trajectory: Fields): Place | undefined {
  if (walk.entered.has(trajectory)) return undefined;
  walk.entered.add(trajectory);
  return { trajectory, file: from.file, outer: [from.trajectory, ...from.outer], depth: from.depth + 1 };
}

/** An agent writes the link, so it may only lead to a companion or to a file under the root log's folder. */
function locate(link: string, from: string, root: string, companions: string[]): string | undefined {
  const folder = realpathSync(dirname(root)) + sep;
  const path = link.replaceAll("\\", "/");
  const nearby = [path, basename(path)].map((name) => resolve(dirname(from), name)).filter((file) => sizeOf(file) > 0);
  const companion = companions.find((file) => basename(file) === basename(path));
  return (
    nearby.map((file) => realpathSync(file)).find((file) => file.startsWith(folder)) ??
    (companion && realpathSync(companion))
  );
}

function linksIn(trajectory: Fields): string[] {
  const refs = [trajectory, ...itemsOf(trajectory.subagent_trajectories)].flatMap((owner) =>
    itemsOf(owner.steps).flatMap(listSubagentRefs),
  );
  return [trajectory.continued_trajectory_ref, ...refs.map((ref) => ref.trajectory_path)].flatMap(
    (link) => stringOf(link) ?? [],
  );
}

function listSubagentRefs(step: Fields): Fields[] {
  return itemsOf(fieldsOf(step.observation).results).flatMap((result) =>
    itemsOf([result.subagent_trajectory_ref].flat()),
  );
}

function isReadable(trajectory: Fields | undefined): trajectory is Fields {
  return Array.isArray(trajectory?.steps) && /^ATIF-v1\b/.test(stringOf(trajectory.schema_version) ?? "");
}

/** Stated totals may or may not include subagents and earlier files, so they are a minimum and are never added. */
function larger(a: Tokens | undefined, b: Tokens | undefined): Tokens | undefined {
  if (!a || !b) return a ?? b;
  const costs = [a.costUsd, b.costUsd].filter((cost) => cost !== undefined);
  return { ...(a.inputTokens >= b.inputTokens ? a : b), ...(costs.length > 0 && { costUsd: Math.max(...costs) }) };
}

function gap(reason: string): LoggedGap {
  return { type: "gap", reason };
}
