import { join } from "node:path";
import { addPromptSuffix, type ReadyAgent } from "../../agent/select.ts";
import type { SandboxMode } from "../../sandbox/sandbox.ts";
import type { Round } from "../../store/attempt-record.ts";
import { BASE_BRANCH, CHANGE_BRANCH } from "../../task/commits.ts";
import type { Dispatcher, RoundRequest } from "../dispatcher.ts";
import { runAgent } from "./round.ts";
import { type AgentSandbox, agentSandbox } from "./sandbox-policy.ts";
import { secretsToMask } from "./secrets.ts";
import type { SinkOptions } from "./sink.ts";
import { openWorkspacePool } from "./workspace-pool.ts";

export interface LocalOptions {
  agents: ReadyAgent[];
  sandbox: SandboxMode;
  /** Folders in which to look for answer keys to hide: the current folder and the config's. */
  projects: string[];
  specs: string[];
  /** More paths that no agent may see. */
  hidden: string[];
  /** How many unused workspace templates to keep. */
  spareTemplates: number;
}

export interface LocalDispatcher extends Dispatcher {
  runRound(request: RoundRequest, dir: string, signal: AbortSignal): Promise<Round>;
  /** A temporary folder that agents cannot see. It is removed on closing. */
  tempDir: string;
}

/** Runs agents on this machine, each round in a fresh workspace. A queue's workers use it too. */
export function openLocalDispatcher(options: LocalOptions): LocalDispatcher {
  const { agents, sandbox: mode, projects, specs, hidden } = options;
  const workspaces = openWorkspacePool(options.spareTemplates);
  const secretsFor = secretsToMask(agents);
  let sandbox: AgentSandbox | undefined;
  return {
    tempDir: workspaces.root,
    prepare: workspaces.prepare,
    close: workspaces.close,
    checkAgent: (name) => agents.find(({ agent }) => agent.name === name)?.checkUnchanged(),
    async runRound({ snapshot, ...request }, dir, signal) {
      const ready = agents.find(({ agent }) => agent.name === request.agent);
      if (!ready) throw new Error(`there is no agent "${request.agent}" here`);
      // Finding the answers to hide takes time, which a run with nothing left to do should not spend.
      sandbox ??= agentSandbox({ mode, projects, specs, hidden: [...hidden, workspaces.root] });
      const wrap = sandbox;
      const folders = await workspaces.open(snapshot);
      try {
        await ready.checkUnchanged();
        signal.throwIfAborted();
        const { workspace, state } = folders;
        const prompt = addPromptSuffix(ready.agent, request.prompt);
        const branches = snapshot.change && { branches: { base: BASE_BRANCH, head: CHANGE_BRANCH } };
        const job = { ...request, prompt, workspace, ...branches, state, sandboxed: wrap !== undefined };
        const confine: SinkOptions["confine"] =
          wrap &&
          ((command, env, recorded) => ({
            wrapper: wrap(ready.agent, folders, command, env, recorded),
            env: { ...env, ...tempDirEnv(state, env) },
          }));
        const secrets = [...secretsFor(snapshot), ...(ready.adapter.secrets?.() ?? [])];
        return await runAgent(ready, job, { snapshot, dir, signal, sandbox: mode, confine, secrets });
      } finally {
        await folders.close();
      }
    },
  };
}

/** The usual places for temporary files and caches cannot be written in the sandbox. */
function tempDirEnv(state: string, env: Record<string, string>): Record<string, string> {
  const cache = env.HOME?.startsWith(state) ? undefined : join(state, "cache");
  return { TMPDIR: "/tmp", ...(cache && { XDG_CACHE_HOME: cache, npm_config_cache: join(cache, "npm") }) };
}
