import type { Agent } from "../agent/adapter.ts";
import { InputError } from "../input/error.ts";
import type { ResolvedVerifyOptions } from "../verify/verify.ts";
import { loadConfig } from "./config.ts";
import { modelAgent } from "./model-agent.ts";

/** The options of `verify` as a user gives them, with agents by name. */
export interface VerifyOptions extends Omit<ResolvedVerifyOptions, "attacker" | "judge"> {
  /** `payloads`, `none` or an `api` agent. Default: `payloads`, or `none` when `probes` is given. */
  attacker?: string;
  /** An `api` agent. */
  judge?: string;
  /** The file that defines the agents. */
  config?: string;
}

/** Turns the names of the attacker and the judge into agents. The config is read only if one of them is a model. */
export async function resolveVerifyOptions(options: VerifyOptions): Promise<ResolvedVerifyOptions> {
  const { attacker, judge, config, ...rest } = options;
  return {
    ...rest,
    attacker: await resolveAttacker(attacker ?? (options.probes === undefined ? "payloads" : "none"), config),
    judge: judge === undefined ? undefined : await resolveModel("--judge", judge, config),
  };
}

async function resolveAttacker(name: string, configFile?: string): Promise<ResolvedVerifyOptions["attacker"]> {
  if (name === "none") return null;
  return name === "payloads" ? name : resolveModel("--attacker", name, configFile, "payloads, none, ");
}

async function resolveModel(flag: string, name: string, configFile?: string, otherChoices = ""): Promise<Agent> {
  const config = loadConfig(configFile);
  const advice = `give ${otherChoices}an agent of the config with "adapter: api", or api:MODEL.`;
  // Checked here so that a misspelt "payloads" is answered with this flag's choices, not with a list of adapters.
  const [baseName = ""] = name.split(":");
  if (baseName !== "api" && !Object.hasOwn(config.agents, baseName)) throw new InputError(`${flag} ${name}: ${advice}`);
  return modelAgent(flag, name, config, advice);
}
