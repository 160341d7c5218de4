import { InputError } from "../input/error.ts";
import { type Fields, fieldsOf, itemsOf, parseJson } from "../input/json.ts";
import type { Agent } from "./adapter.ts";

/** What differs between opencode 1 and opencode 2, which are both installed as `opencode`. */
export interface MajorVersion {
  /** The global config file that is loaded first. */
  settingsFile: string;
  /** What needs approval is refused, since nobody is there to give it. The run must go on after that. */
  buildSettings(isSandboxed: boolean): Fields;
  /** The arguments of `opencode run` that differ. */
  buildArguments(agent: Agent): string[];
  exportArguments: string[];
  subagentTool: string;
  /** Overrides every config file, the workspace's too. `inline` is the config in OPENCODE_CONFIG_CONTENT. */
  forbidSubagents(env: Record<string, string>, inline: Fields): { env: Record<string, string>; inline: Fields };
}

export const OPENCODE_1: MajorVersion = {
  settingsFile: "config.json",
  buildSettings: (isSandboxed) => ({
    share: "disabled",
    experimental: { continue_loop_on_deny: true },
    ...(isSandboxed && { permission: { external_directory: "allow", read: "allow" } }),
  }),
  buildArguments: ({ options }) => [
    ...(options.model === undefined ? [] : ["--model", options.model]),
    ...(options.effort === undefined ? [] : ["--variant", options.effort]),
  ],
  exportArguments: ["export"],
  subagentTool: "task",
  forbidSubagents(env, inline) {
    const permissions = { ...fieldsOf(parseJson(env.OPENCODE_PERMISSION ?? "")), task: "deny" };
    return { env: { ...env, OPENCODE_PERMISSION: JSON.stringify(permissions) }, inline };
  },
};

/** Without `--standalone`, a command would start or join a server that runs in the background. */
export const OPENCODE_2: MajorVersion = {
  settingsFile: "opencode.json",
  buildSettings: (isSandboxed) => ({
    share: "disabled",
    permissions: isSandboxed
      ? [rule("external_directory", "allow"), rule("read", "allow")]
      : [rule("external_directory", "ask")],
  }),
  buildArguments({ name, options: { model, effort } }) {
    if (model === undefined && effort !== undefined) {
      throw new InputError(`agent "${name}": opencode 2 takes an effort only with a model. Set "model" too.`);
    }
    const variant = effort === undefined ? model : `${model?.split("#")[0]}#${effort}`;
    return ["--standalone", ...(variant === undefined ? [] : ["--model", variant])];
  },
  exportArguments: ["session", "export", "--standalone"],
  subagentTool: "subagent",
  forbidSubagents: (env, inline) => ({
    env,
    inline: { ...inline, permissions: [...itemsOf(inline.permissions), rule("subagent", "deny")] },
  }),
};

function rule(action: string, effect: string): Fields {
  return { action, resource: "*", effect };
}
