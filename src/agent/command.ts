import { accessSync, constants, existsSync, mkdirSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { InputError } from "../input/error.ts";
import type { AdapterFactory, Agent, Job } from "./adapter.ts";
import { createLinkedHome } from "./linked-home.ts";
import { openRecordedVariables } from "./record.ts";

/** Runs any program in the workspace, with the prompt on stdin. Its stdout is a transcript or the final message. */
export const command: AdapterFactory = (agent) => {
  const { options } = agent;
  return {
    async check() {
      const fault = findCommandProblem(agent);
      if (fault) throw new InputError(`agent "${agent.name}": ${fault}`);
      return {};
    },
    async run(job, sink) {
      const words = [...(options.command ?? []), ...(options.args ?? [])];
      const env = { ...buildEnvironment(agent, job), ...(await openRecordedVariables(agent, sink)) };
      const exit = await sink.exec({ command: words, env, stdin: job.prompt });
      const logs = ["stdout.log"];
      if (exit.code !== null && (options.okExitCodes ?? [0]).includes(exit.code)) return { logs };
      const message = [`The command ${exit.description}`, exit.stderr.trim()].filter(Boolean).join(": ");
      return { logs, failure: { cause: "process", message } };
    },
  };
};

function buildEnvironment({ env, options }: Agent, job: Job): Record<string, string> {
  // The program's own folder starts empty, so HOME lies beside it.
  const state = join(job.state, "own");
  mkdirSync(state, { recursive: true });
  const all = {
    ...env,
    ...(job.sandboxed && options.env?.HOME === undefined && createLinkedHome(env, job.state)),
    OVERCLAIM_AGENT: job.agent,
    OVERCLAIM_WORKSPACE: job.workspace,
    OVERCLAIM_BASE: job.branches?.base,
    OVERCLAIM_HEAD: job.branches?.head,
    OVERCLAIM_STATE: state,
    OVERCLAIM_SEED: String(job.seed),
    OVERCLAIM_TIMEOUT: String(job.timeoutSeconds),
    OVERCLAIM_MODEL: options.model,
    OVERCLAIM_EFFORT: options.effort,
    OVERCLAIM_SUBAGENTS: options.subagents,
  };
  return Object.fromEntries(Object.entries(all).filter((pair): pair is [string, string] => pair[1] !== undefined));
}

function findCommandProblem({ options, env }: Agent): string | undefined {
  const [program, script = ""] = [...(options.command ?? []), ...(options.args ?? [])];
  if (!program || !options.command?.length) {
    return 'it has no "command". Give it one in overclaim.config.yaml, such as command: [node, ./review.mjs].';
  }
  if (isAbsolute(program)) {
    if (!existsSync(program)) return `the program ${program} does not exist. Check the path.`;
    if (!isProgram(program)) return `${program} is not executable. Run chmod +x on it, or name its interpreter first.`;
  } else if (program.includes("/")) {
    return `"${program}" would be looked for in the workspace. Write "./${program}" for a path from the config.`;
  } else if (!isOnPath(program, env)) {
    return `the program "${program}" was not found on PATH. Install it, or give its path, such as "./${program}".`;
  }
  if (isAbsolute(script) && /\.(?:[cm]?[jt]s|py|sh|rb|pl)$/.test(script) && !existsSync(script)) {
    return `the script ${script} does not exist. Check the path.`;
  }
  return undefined;
}

function isOnPath(program: string, env: Record<string, string>): boolean {
  const endings = process.platform === "win32" ? ["", ".exe", ".com"] : [""];
  const folders = (env.PATH ?? env.Path ?? "/usr/bin:/bin").split(delimiter);
  return folders.some((folder) => endings.some((ending) => isProgram(join(folder, program + ending))));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
