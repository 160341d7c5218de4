import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { InputError, messageOf } from "../input/error.ts";
import type { Adapter, AdapterFactory, Agent, Job, Outcome, Sink } from "./adapter.ts";
import { openRecordedVariables } from "./record.ts";

/** The `Sink` that the package exports. `record` is optional, so that a program's own stand-in need not have it. */
export interface UserSink extends Omit<Sink, "record">, Partial<Pick<Sink, "record">> {}

export interface UserAdapter extends Omit<Adapter, "run"> {
  /** `signal` aborts at the time limit, past the output limit and on Ctrl-C. Return what there is so far. */
  run(job: Job, sink: UserSink, signal: AbortSignal): Promise<Outcome>;
}

export type UserAdapterFactory = (agent: Agent) => UserAdapter | Promise<UserAdapter>;

/** Loads a user's own Adapter, or a function that makes one. It runs in this process, with the user's rights. */
export const userModule: AdapterFactory = async (agent) => {
  const adapter = await loadAdapter(agent);
  return {
    secrets: () => adapter.secrets?.() ?? [],
    async run(job, sink, signal) {
      const outcome = agent.options.record ? runRecorded(agent, job, sink, signal) : adapter.run(job, sink, signal);
      return parseOutcome(await outcome, sink.pathOf);
    },
    async check() {
      try {
        const version = (await adapter.check?.())?.version;
        return version === undefined ? {} : { version: String(version) };
      } catch (error) {
        return refuse(agent, `its check failed: ${messageOf(error)}`);
      }
    },
  };
};

/** Each attempt has its own addresses, so it gets its own adapter, whose `agent.env` holds them. */
async function runRecorded(agent: Agent, job: Job, sink: Sink, signal: AbortSignal): Promise<Outcome> {
  const env = await openRecordedVariables(agent, sink);
  const adapter = await loadAdapter({ ...agent, env: { ...agent.env, ...env } });
  const exec: Sink["exec"] = (program) => sink.exec({ ...program, env: { ...program.env, ...env } });
  return adapter.run({ ...job, env }, { ...sink, exec }, signal);
}

async function loadAdapter(agent: Agent): Promise<Adapter> {
  const path = agent.options.module;
  if (path === undefined) refuse(agent, 'it has no "module". Give it one, such as module: ./adapter.mjs.');
  if (!existsSync(path)) refuse(agent, `the module ${path} does not exist. Check the path.`);
  let made: Partial<Adapter> | undefined;
  try {
    const loaded = await import(pathToFileURL(path).href);
    const exported = loaded.adapter ?? loaded.default?.default ?? loaded.default ?? loaded;
    made = typeof exported === "function" ? await exported(agent) : exported;
  } catch (error) {
    const hint = /\.[cm]?ts$/.test(path) ? "Compile it to JavaScript, or use Node 22.18 or later." : "Mend it.";
    refuse(agent, `the module ${path} cannot be loaded: ${messageOf(error)}. ${hint}`);
  }
  if (isAdapter(made)) return made;
  refuse(agent, `${path} exports no Adapter. Write: export default { async run(job, sink, signal) { … } }.`);
}

function refuse(agent: Agent, cause: string): never {
  throw new InputError(`agent "${agent.name}": ${cause}`);
}

function isAdapter(value: Partial<Adapter> | undefined): value is Adapter {
  return typeof value?.run === "function";
}

const CAUSES = ["auth", "quota", "rate-limit", "api", "limit", "process"] as const;

const failureSchema = z
  .object({ cause: z.enum(CAUSES).catch("process"), message: z.unknown().optional() })
  .or(z.unknown().transform((message) => ({ cause: "process" as const, message })))
  .transform(({ cause, message }) => ({ cause, message: String(message) }));

const outcomeSchema = z.object({ logs: z.unknown().optional(), failure: z.unknown().optional() }).catch({});

/**
 * What a user's code returns is stored, so it is coerced to an Outcome: otherwise the attempt could not be read back.
 * `pathOf` throws for a name that is not allowed.
 */
function parseOutcome(outcome: unknown, pathOf: (name: string) => string): Outcome {
  const { logs = ["stdout.log"], failure } = outcomeSchema.parse(outcome);
  const names = [logs].flat().map(String);
  for (const name of names) pathOf(name);
  return failure ? { logs: names, failure: failureSchema.parse(failure) } : { logs: names };
}
