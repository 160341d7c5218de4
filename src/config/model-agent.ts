import type { Agent } from "../agent/adapter.ts";
import { selectAgents } from "../agent/select.ts";
import { InputError } from "../input/error.ts";
import type { Config } from "./config.ts";

const ADVICE = 'this must be an agent with "adapter: api". Name one, or write api:MODEL.';

/** The `api` agent that a flag such as `--judge` names. Any other agent is refused with `advice`. */
export async function modelAgent(flag: string, name: string, config: Config, advice = ADVICE): Promise<Agent> {
  const [ready] = await selectAgents([name], config, process.env);
  if (ready?.agent.options.adapter === "api") return ready.agent;
  throw new InputError(`${flag} ${name}: ${advice}`);
}
