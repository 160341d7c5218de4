import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { InputError, messageOf } from "../input/error.ts";
import type { Adapter, AdapterFactory, Outcome } from "./adapter.ts";

/** Loads a user's own Adapter, or a function that makes one. It runs in this process, with the user's rights. */
export const userModule: AdapterFactory = async (agent) => {
  const path = agent.options.module;
  const refuse = (cause: string): never => {
    throw new InputError(`agent "${agent.name}": ${cause}`);
  };
  if (path === undefined) return refuse('it has no "module". Give it one, such as module: ./adapter.mjs.');
  if (!existsSync(path)) return refuse(`the module ${path} does not exist. Check the path.`);
  let made: Partial<Adapter> | undefined;
  try {
    const loaded = await import(pathToFileURL(path).href);
    const exported = loaded.adapter ?? loaded.default?.default ?? loaded.default ?? loaded;
    made = typeof exported === "function" ? await exported(agent) : exported;
  } catch (error) {
    const hint = /\.[cm]?ts$/.test(path) ? "Compile it to JavaScript, or use Node 22.18 or later." : "Mend it.";
    return refuse(`the module ${path} cannot be loaded: ${messageOf(error)}. ${hint}`);
  }
  if (!isAdapter(made)) {
    return refuse(`${path} exports no Adapter. Write: export default { async run(job, sink, signal) { … } }.`);
  }
  const adapter = made;
  return {
    secrets: () => adapter.secrets?.() ?? [],
    run: async (job, sink, signal) => parseOutcome(await adapter.run(job, sink, signal), sink.pathOf),
    async check() {
      try {
        const version = (await adapter.check?.())?.version;
        return version === undefined ? {} : { version: String(version) };
      } catch (error) {
        return refuse(`its check failed: ${messageOf(error)}`);
      }
    },
  };
};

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
