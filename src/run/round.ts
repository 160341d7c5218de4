import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Adapter, Job, Outcome, Sink } from "../agent/adapter.ts";
import { promptFor, type ReadyAgent } from "../agent/select.ts";
import { messageOf } from "../input/error.ts";
import { counted } from "../input/words.ts";
import type { Round } from "../store/attempt-record.ts";
import { PROMPT, type Slot } from "../store/attempts.ts";
import { changesIn } from "../task/changes.ts";
import { contentOf } from "../task/fixture.ts";
import type { Snapshot } from "../task/snapshot.ts";
import type { Failure } from "../transcript/event.ts";
import { factsOf } from "./facts.ts";
import type { Seal } from "./sandbox-policy.ts";
import { MAX_OUTPUT_BYTES, openSink, type SinkOptions } from "./sink.ts";
import type { Workshop } from "./workspace-pool.ts";
import { keepWritten } from "./written.ts";

/** How long an adapter has to hand in its logs once it is told to stop. */
const GRACE_MS = 15_000;
const MAX_PATHS = 5000;

/** One start of an agent. It holds no answer key and no secret. */
export interface Request {
  agent: string;
  prompt: string;
  snapshot: Snapshot;
  seed: number;
  timeoutSeconds: number;
}

/** Has a request carried out, with its output in `dir`. It throws if `signal` aborts or the harness fails. */
export type Dispatch = (request: Request, dir: string, signal: AbortSignal, slot?: Slot) => Promise<Round>;

/** Carries out requests on this machine. */
export function localDispatch(agents: ReadyAgent[], workshop: Workshop, seal?: Seal): Dispatch {
  const secrets = secretsByFixture(agents);
  return async (request, dir, signal) => {
    const ready = agents.find(({ agent }) => agent.name === request.agent);
    if (!ready) throw new Error(`there is no agent "${request.agent}" here`);
    const place = await workshop.open(request.snapshot);
    try {
      signal.throwIfAborted();
      const { snapshot, ...rest } = request;
      const job = {
        ...rest,
        prompt: promptFor(ready.agent, rest.prompt),
        workspace: place.workspace,
        state: place.state,
        sandboxed: seal !== undefined,
      };
      return await runRound(ready, job, {
        snapshot,
        dir,
        signal,
        confine:
          seal &&
          ((command, env) => ({
            wrapper: seal(ready.agent, place, command, env),
            env: { ...env, ...scratchOf(place.state, env) },
          })),
        secrets: [...secrets(snapshot), ...(ready.adapter.secrets?.() ?? [])],
      });
    } finally {
      await place.close();
    }
  };
}

/** The usual places for temporary files and caches cannot be written in the sandbox. */
function scratchOf(state: string, env: Record<string, string>): Record<string, string> {
  const cache = env.HOME?.startsWith(state) ? undefined : join(state, "cache");
  return { TMPDIR: "/tmp", ...(cache && { XDG_CACHE_HOME: cache, npm_config_cache: join(cache, "npm") }) };
}

interface Setting {
  confine: SinkOptions["confine"];
  snapshot: Snapshot;
  dir: string;
  signal: AbortSignal;
  secrets: string[];
}

async function runRound(
  ready: ReadyAgent,
  job: Job,
  { snapshot, dir, signal, secrets, confine }: Setting,
): Promise<Round> {
  const stop = new AbortController();
  const interrupt = (): void => stop.abort("interrupt");
  let writeError: unknown;
  const sink = openSink({
    dir,
    workspace: job.workspace,
    secrets,
    confine,
    signal: stop.signal,
    onOverflow: () => stop.abort("overflow"),
    onWriteError(error) {
      writeError ??= error;
      stop.abort("write");
    },
  });
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, PROMPT), sink.mask(job.prompt));
  const started = new Date();
  const timer = setTimeout(() => stop.abort("timeout"), job.timeoutSeconds * 1000);
  signal.addEventListener("abort", interrupt);
  const outcome = await outcomeOf(ready.adapter, job, sink, stop.signal);
  const durationMs = Date.now() - started.getTime();
  clearTimeout(timer);
  signal.removeEventListener("abort", interrupt);
  sink.close();
  // Neither is the agent's doing, so the attempt stays pending.
  if (writeError !== undefined) throw writeError;
  if (stop.signal.reason === "interrupt") signal.throwIfAborted();

  const facts = factsOf(dir, outcome.logs, outcome.failure);
  const failure = limitFailure(stop.signal.reason, job) ?? facts.failure;
  const found = changesIn(snapshot, job.workspace);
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
    sandbox: job.sandboxed ? "bwrap" : "none",
    startedAt: started.toISOString(),
    durationMs,
  };
}

/** An adapter that throws, or ignores its signal, fails one attempt and not the run. */
async function outcomeOf(adapter: Adapter, job: Job, sink: Sink, signal: AbortSignal): Promise<Outcome> {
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

/** A value that the fixture holds is no secret, and masking it would hide lines that the agent saw. */
function secretsByFixture(agents: ReadyAgent[]): (snapshot: Snapshot) => string[] {
  const all = [...new Set(agents.flatMap((agent) => agent.secrets))];
  const inFile = new Map<string, string[]>();
  const known = new WeakMap<Snapshot, string[]>();
  return (snapshot) => {
    let secrets = all.length === 0 ? all : known.get(snapshot);
    if (secrets) return secrets;
    const present = snapshot.files.flatMap((file) => {
      if (!file.text) return [];
      const content = inFile.has(file.hash) ? undefined : contentOf(snapshot, file);
      if (content)
        inFile.set(
          file.hash,
          all.filter((secret) => content.includes(secret)),
        );
      return inFile.get(file.hash) ?? [];
    });
    secrets = all.filter((secret) => !present.includes(secret));
    known.set(snapshot, secrets);
    return secrets;
  };
}
