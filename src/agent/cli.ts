import { cpSync, existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import glob from "fast-glob";
import { InputError } from "../input/error.ts";
import { compareText } from "../input/hash.ts";
import type { Failure, Reader } from "../transcript/event.ts";
import { detectReader } from "../transcript/index.ts";
import { readOutput } from "../transcript/output.ts";
import type { Agent, Exit, Job, Sink } from "./adapter.ts";

/** What the adapters of vendors' CLIs have in common. */
export interface Cli {
  /** The product's name, for messages. */
  title: string;
  program: string;
  /** The npm package that installs it. */
  package: string;
  /** Added to an authentication failure. */
  loginRemedy: string;
}

export const STDOUT = "stdout.log";

export function cliCommand(cli: Cli, { options }: Agent): string[] {
  return options.command ?? [cli.program];
}

/** Refuses a CLI that is missing, with its install command. */
export async function checkCli(cli: Cli, agent: Agent): Promise<{ version?: string }> {
  const [file = cli.program, ...args] = cliCommand(cli, agent);
  const options = { env: agent.env, extendEnv: false, stdin: "ignore", timeout: 120_000, reject: false } as const;
  const result = await execa(file, [...args, "--version"], options);
  if (!result.failed) return { version: /\d{1,9}\.\d{1,9}\.\d{1,9}\S*/.exec(result.stdout)?.[0] };
  const cause = result.code === "ENOENT" ? `"${file}" was not found` : `"${file} --version" failed`;
  const remedy = `Install ${cli.title} with "npm install -g ${cli.package}", or set the agent's command to its path.`;
  throw new InputError(`agent "${agent.name}": ${cause}. ${remedy}`);
}

export function userHome({ env }: Agent): string {
  return env.HOME ?? homedir();
}

/**
 * Makes an empty HOME, and an environment that points to none of the user's folders. `drop` matches more variables to
 * omit.
 */
export function createPrivateHome(
  agent: Agent,
  job: Job,
  drop?: RegExp,
): { home: string; env: Record<string, string> } {
  const home = join(job.state, "home");
  mkdirSync(home, { recursive: true });
  const kept = Object.entries(agent.env).filter(
    ([name]) => Object.hasOwn(agent.options.env ?? {}, name) || !(/^XDG_\w+_HOME$/.test(name) || drop?.test(name)),
  );
  return { home, env: { ...Object.fromEntries(kept), HOME: home } };
}

/** With `userConfig`, copies the user's own instructions and settings, where they exist, into the private HOME. */
export function copyUserConfig({ options }: Agent, from: string, to: string, names: string[]): void {
  for (const name of options.userConfig ? names : []) {
    if (!existsSync(join(from, name))) continue;
    mkdirSync(dirname(join(to, name)), { recursive: true });
    cpSync(join(from, name), join(to, name), { recursive: true, dereference: true });
  }
}

/** Keeps the logs under `dir` and returns their names. The agent could leave links there, so none is followed. */
export function keepLogs(sink: Sink, dir: string, pattern: string, nameOf: (path: string) => string): string[] {
  const files = glob.sync(pattern, { cwd: dir, dot: true, followSymbolicLinks: false, suppressErrors: true });
  return files.sort(compareText).map((file) => {
    sink.keep(nameOf(file), join(dir, file));
    return nameOf(file);
  });
}

/** The agent can write among its CLI's sessions, so a log in another format there must not become the transcript. */
export function dropOtherFormats(sink: Sink, names: string[], reader: Reader): string[] {
  return names.filter(
    (name) => existsSync(sink.pathOf(name)) && (detectReader(sink.pathOf(name)) ?? reader) === reader,
  );
}

/**
 * Why a CLI's run failed, if it did. A failure recorded in its logs is preferred, as it says more than an exit status.
 */
export function findFailure(cli: Cli, { options }: Agent, exit: Exit, sink: Sink, logs: string[]): Failure | undefined {
  if (exit.code !== null && (options.okExitCodes ?? [0]).includes(exit.code)) return undefined;
  const recorded = readOutput(logs.map(sink.pathOf)).failure;
  if (recorded?.cause === "auth") return { cause: "auth", message: `${recorded.message} (${cli.loginRemedy})` };
  if (recorded && recorded.cause !== "process") return recorded;
  const message = [`${cli.title} ${exit.description}`, exit.stderr.trim()].filter(Boolean).join(": ");
  return { cause: "process", message };
}
