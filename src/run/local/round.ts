import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Adapter, Job, Outcome, Sink } from "../../agent/adapter.ts";
import type { ReadyAgent } from "../../agent/select.ts";
import { messageOf } from "../../input/error.ts";
import { counted } from "../../input/words.ts";
import type { SandboxMode } from "../../sandbox/sandbox.ts";
import type { Round } from "../../store/attempt-record.ts";
import { PROMPT } from "../../store/attempts.ts";
import { findChanges } from "../../task/changes.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import type { Failure } from "../../transcript/event.ts";
import { WIRE_LOG } from "../../wire/log.ts";
import { readLogFacts } from "../facts.ts";
import { excuseLinterExit } from "./linter-exit.ts";
import { holdsText } from "./secrets.ts";
import { chooseStoredName, MAX_OUTPUT_BYTES, openSink, type SinkOptions } from "./sink.ts";
import { keepWritten } from "./written.ts";

/** How long an adapter has to store its logs once it is told to stop. */
const GRACE_MS = 15_000;
const MAX_PATHS = 5000;

interface RoundOptions {
  /** What the workspace held at the start. */
  snapshot: Snapshot;
  /** Where the output is stored. */
  dir: string;
  signal: AbortSignal;
  sandbox: SandboxMode;
  confine: SinkOptions["confine"];
  secrets: string[];
}

/** Starts an agent once in a ready workspace, and stores what it prints and writes. */
export async function runAgent(
  ready: ReadyAgent,
  job: Job,
  { snapshot, dir, signal, sandbox, secrets, confine }: RoundOptions,
): Promise<Round> {
  const stop = new AbortController();
  const interrupt = (): void => stop.abort("interrupt");
  let writeError: unknown;
  const sink = openSink({
    dir,
    workspace: job.workspace,
    secrets,
    confine,
    env: ready.agent.env,
    isInTask: (text) => holdsText(snapshot, text),
    signal: stop.signal,
    onOverflow: () => stop.abort("overflow"),
    onWriteError(error) {
      writeError ??= error;
      stop.abort("write");
    },
  });
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, PROMPT), sink.mask(job.prompt));
  if (ready.agent.options.record) sink.startWireLog();
  const started = new Date();
  const timer = setTimeout(() => stop.abort("timeout"), job.timeoutSeconds * 1000);
  signal.addEventListener("abort", interrupt);
  const ended = await runAdapter(ready.adapter, job, sink, stop.signal);
  const durationMs = Date.now() - started.getTime();
  clearTimeout(timer);
  signal.removeEventListener("abort", interrupt);
  sink.close();
  // A failed write or an interrupt is not the agent's fault, so the attempt stays pending.
  if (writeError !== undefined) throw writeError;
  if (stop.signal.reason === "interrupt") signal.throwIfAborted();

  const named = { ...ended, logs: ended.logs.map(chooseStoredName) };
  const outcome = excuseLinterExit(named, sink.lastExitCode(), ready.agent.options, dir);
  const facts = readLogFacts(dir, [...outcome.logs, ...(sink.hasWireLog() ? [WIRE_LOG] : [])], outcome.failure);
  const failure = limitFailure(stop.signal.reason, job) ?? facts.failure;
  const found = findChanges(snapshot, job.workspace);
  // A file whose very name holds a secret is not recorded.
  const changes = { ...found, added: found.added.filter((path) => sink.mask(path) === path) };
  return {
    outcome: stop.signal.reason === "timeout" ? "timeout" : failure ? "error" : "finished",
    ...facts,
    failure: failure && { cause: failure.cause, message: sink.mask(failure.message) },
    model: facts.model ?? ready.agent.options.model,
    cliVersion: facts.cliVersion ?? ready.version,
    workspace: job.workspace,
    changed: changes.changed,
    added: changes.added.slice(0, MAX_PATHS),
    removed: changes.removed,
    written: keepWritten(changes, job.workspace, dir, sink.mask),
    sandbox,
    startedAt: started.toISOString(),
    durationMs,
  };
}

/** An adapter that throws, or ignores its signal, fails one attempt and not the run. */
async function runAdapter(adapter: Adapter, job: Job, sink: Sink, signal: AbortSignal): Promise<Outcome> {
  const failed = (message: string): Outcome => ({ logs: ["stdout.log"], failure: { cause: "process", message } });
  const done = new AbortController();
  const abandoned = new Promise<void>((resolve) => signal.addEventListener("abort", () => resolve()))
    .then(() => sleep(GRACE_MS, undefined, { signal: done.signal }))
    .catch(() => undefined)
    .then(() => failed("The adapter did not stop when it was told to."));
  try {
    return await Promise.race([adapter.run(job, sink, signal), abandoned]);
  } catch (error) {
    return failed(`The adapter failed: ${messageOf(error)}`);
  } finally {
    if (signal.aborted) done.abort();
  }
}

function limitFailure(reason: unknown, job: Job): Failure | undefined {
  if (reason === "timeout") {
    const limit = counted(job.timeoutSeconds, "second");
    return { cause: "limit", message: `The agent was ended at the time limit of ${limit}. --timeout raises it.` };
  }
  if (reason !== "overflow") return undefined;
  return { cause: "process", message: `The agent was ended past the output limit of ${MAX_OUTPUT_BYTES >> 20} MB.` };
}
