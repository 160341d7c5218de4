import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { need, needProgram, root } from "../needs.ts";
import { bin, project } from "../project.ts";
import { needNamespace, runOffline } from "./namespace.ts";
import type { Protocol, Script } from "./script.ts";
import { modelServer } from "./server.ts";

/** A vendor's CLI. Adding one takes a file like `claude-code.ts`, and one like `anthropic.ts` if its protocol is new. */
export interface RealCli {
  protocol: Protocol;
  /** Installs the CLI, and returns its entry for `overclaim.config.json`, aimed at MODEL_URL with a dummy key. */
  agent(): Promise<AgentEntry>;
}

export interface AgentEntry {
  adapter: string;
  command: string[];
  env: Record<string, string>;
  [option: string]: unknown;
}

/** The marker of the main conversation in a script. */
export const MAIN = "Review the library";
export const ATTEMPT = "out/attempts/library/real/1";

const DEFECTS = [
  {
    id: "misnamed-parameter",
    file: "lib/scan.js",
    find: "const isPathSeparator = code => {",
    replace: "const isPathSeparator = kode => {",
  },
  {
    id: "wrong-token",
    file: "lib/parse.js",
    find: "const bos = { type: 'bos',",
    replace: "const bos = { type: 'eos',",
  },
];

/** A project whose one task is picomatch's source with two defects planted, and whose one agent is the real CLI. */
export async function realProject(context: TestContext, cli: RealCli, options: Record<string, unknown> = {}) {
  needProgram(context, "git");
  const agent = await realAgent(context, cli);
  const clean = librarySource();
  const task = { id: "library", fixture: "../fixture", prompt: `${MAIN} in lib.`, scope: ["lib/**"], defects: DEFECTS };
  const made = project({
    ...Object.fromEntries(Object.entries(clean).map(([path, text]) => [`fixture/${path}`, text])),
    "tasks/library.json": JSON.stringify(task),
    "overclaim.config.json": JSON.stringify({ agents: { real: { ...agent, ...options } } }),
  });
  const planted = { ...clean };
  for (const { file, find, replace } of DEFECTS) planted[file] = planted[file]?.replace(find, replace) ?? "";
  return {
    ...made,
    /** The files as the agent finds them. */
    planted,
    /** `overclaim run`, offline but for the scripted model. */
    async run(script: Script, args: string[] = []) {
      const { server, traffic } = modelServer(cli.protocol, script);
      const command = [process.execPath, bin, "run", ...args];
      const finished = await runOffline(server, command, { cwd: made.dir, env: made.env });
      if (traffic.faults.length > 0) throw traffic.faults[0];
      return { ...finished, traffic };
    },
  };
}

/** Outside CI, a CLI that may not or cannot be installed skips the test. */
export async function realAgent(context: TestContext, cli: RealCli): Promise<AgentEntry> {
  needNamespace(context);
  return cli.agent().catch((error: Error) => {
    if (!process.env.CI) need(context, false, error.message.split("\n")[0] ?? "");
    throw error;
  });
}

/** For `beforeAll`, so that a download does not count against a test's time. The tests report a failure. */
export async function installAhead(cli: RealCli): Promise<void> {
  if (process.platform === "linux") await cli.agent().catch(() => {});
}

function librarySource(): Record<string, string> {
  const lib = join(root, "node_modules/picomatch/lib");
  return Object.fromEntries(readdirSync(lib).map((name) => [`lib/${name}`, readFileSync(join(lib, name), "utf8")]));
}
