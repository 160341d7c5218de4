import type { Agent } from "../agent/adapter.ts";
import { selectAgents } from "../agent/select.ts";
import { InputError } from "../input/error.ts";
import type { Config } from "./config.ts";

/** The model that a flag such as `--judge` names. */
export async function modelAgent(flag: string, name: string, config: Config): Promise<Agent> {
  const [ready] = await selectAgents([name], config, process.env);
  if (ready?.agent.options.adapter === "api") return ready.agent;
  throw new InputError(`${flag} ${name}: this must be an agent with "adapter: api". Name one, or write api:MODEL.`);
}
