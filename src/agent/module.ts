import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { isRecord } from "../input/check.ts";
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
  if (typeof made?.run !== "function") {
    return refuse(`${path} exports no Adapter. Write: export default { async run(job, sink, signal) { … } }.`);
  }
  const adapter = made as Adapter;
  return {
    secrets: () => adapter.secrets?.() ?? [],
    run: async (job, sink, signal) => checked(await adapter.run(job, sink, signal), sink.pathOf),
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

const CAUSES = ["auth", "quota", "rate-limit", "api", "limit", "process"] as const;

/** What a user's code returns is stored, so it must fit the record or the attempt could not be read back. */
function checked(outcome: unknown, pathOf: (name: string) => string): Outcome {
  const { logs = ["stdout.log"], failure } = isRecord(outcome) ? outcome : ({} as Record<string, unknown>);
  const names = [logs].flat().map(String);
  for (const name of names) pathOf(name);
  if (!failure) return { logs: names };
  const { cause, message } = isRecord(failure) ? failure : { cause: undefined, message: failure };
  return {
    logs: names,
    failure: { cause: CAUSES.find((known) => known === cause) ?? "process", message: String(message) },
  };
}
