import { join } from "node:path";
import { expect, it, type TestContext } from "vitest";
import { findInstalledSessions } from "../../src/transcript/installed.ts";
import { scratch } from "../support/project.ts";
import { anthropic } from "../support/real-cli/anthropic.ts";
import { installPackage } from "../support/real-cli/install.ts";
import { MODEL_URL, runOffline } from "../support/real-cli/namespace.ts";
import { realAgent } from "../support/real-cli/rig.ts";
import { modelServer } from "../support/real-cli/server.ts";
import { readLogs } from "./logs.ts";

const PROMPT = "Check the file";
const PI_MODELS = {
  providers: { scripted: { baseUrl: MODEL_URL, api: "anthropic-messages", apiKey: "dummy", models: [{ id: "m1" }] } },
};

interface Cli {
  name: string;
  version: string;
  /** Its script, inside its package. */
  script: string;
  args: string[];
  env: Record<string, string>;
  readTool: string;
}

async function expectFaithfulLog(context: TestContext, { name, version, script, args, env, readTool }: Cli) {
  const { command } = await realAgent(context, {
    protocol: anthropic,
    agent: async () => ({
      adapter: "command",
      command: [join(await installPackage(name, version), name, script)],
      env,
    }),
  });
  const cwd = scratch({ "a.js": "const one = 1;\n" });
  const HOME = scratch({ ".pi/agent/models.json": JSON.stringify(PI_MODELS) });
  const { server, traffic } = modelServer(anthropic, {
    [PROMPT]: [
      { calls: [{ name: readTool, input: { path: join(cwd, "a.js") } }] },
      { calls: [{ name: "bash", input: { command: "echo broken; exit 3", description: "Fails" } }] },
      { text: "It is broken." },
    ],
  });
  const options = { cwd, env: { PATH: process.env.PATH ?? "", HOME, ...env } };
  expect(await runOffline(server, [process.execPath, ...command, ...args, "-p", PROMPT], options)).toMatchObject({
    exitCode: 0,
  });

  const log = readLogs(findInstalledSessions(cwd, { HOME }));
  const sent = traffic.exchanges.findLast(({ marker }) => marker === PROMPT)?.request?.results ?? [];
  expect(log.shown).toEqual(sent.map(({ text }) => text));
  expect(log.results).toMatchObject([
    { call: { action: { kind: "read" } } },
    { exitCode: 3, call: { action: { kind: "shell" } } },
  ]);
  expect(log).toMatchObject({ finalMessage: "It is broken.", gaps: [], usage: { inputTokens: 420, outputTokens: 30 } });
}

it("finds pi's session, and reads from it what the model was sent", { timeout: 600_000 }, (context) =>
  expectFaithfulLog(context, {
    name: "@mariozechner/pi-coding-agent",
    version: "0.73.1",
    script: "dist/cli.js",
    args: ["--provider", "scripted", "--model", "m1"],
    env: { PI_OFFLINE: "1" },
    readTool: "read",
  }),
);

it("finds Copilot CLI's session, and reads from it what the model was sent", { timeout: 600_000 }, (context) =>
  expectFaithfulLog(context, {
    name: "@github/copilot",
    version: "1.0.102",
    script: "npm-loader.js",
    args: ["--allow-all-tools"],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: MODEL_URL,
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "claude-sonnet-4.5",
    },
    readTool: "view",
  }),
);
