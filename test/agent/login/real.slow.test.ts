import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { beforeAll, expect, type TestContext, test } from "vitest";
import { needProgram } from "../../support/needs.ts";
import { bin, scratch, writeFiles } from "../../support/project.ts";
import { claudeCode } from "../../support/real-cli/claude-code.ts";
import { codex, PROVIDER } from "../../support/real-cli/codex.ts";
import { MODEL_URL, runOffline } from "../../support/real-cli/namespace.ts";
import { installAhead, MAIN, realProject } from "../../support/real-cli/rig.ts";
import type { Script } from "../../support/real-cli/script.ts";
import { modelServer } from "../../support/real-cli/server.ts";
import { type Account, openAccount, requireLogin } from "./token-server.ts";

const REPORT = { text: '{"findings": []}' };

const CLIS = {
  codex: {
    cli: codex,
    file: ".codex/auth.json",
    format: "asCodexLogin",
    env: { CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${MODEL_URL}/oauth/token` },
    pause: { name: "functions.exec", input: 'await tools.exec_command({ cmd: "sleep 2" });' },
  },
  // Claude Code refuses any other address for refreshes, so the mock stands behind HTTPS_PROXY.
  claude: {
    cli: claudeCode,
    file: ".claude/.credentials.json",
    format: "asClaudeLogin",
    env: {
      ANTHROPIC_BASE_URL: MODEL_URL,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      HTTPS_PROXY: MODEL_URL,
      NO_PROXY: "127.0.0.1",
    },
    pause: { name: "Bash", input: { command: "sleep 2" } },
  },
} as const;

beforeAll(async () => {
  for (const { cli } of Object.values(CLIS)) await installAhead(cli);
}, 600_000);

function makeCertificate(context: TestContext, host: string) {
  needProgram(context, "openssl");
  const cwd = scratch();
  const flags = `req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=mock -addext subjectAltName=DNS:${host}`;
  execFileSync("openssl", flags.split(" "), { cwd, stdio: "ignore" });
  return { path: join(cwd, "cert"), cert: readFileSync(join(cwd, "cert")), key: readFileSync(join(cwd, "key")) };
}

async function setUp(context: TestContext, name: keyof typeof CLIS, account: Account) {
  const { cli, file, format, env } = CLIS[name];
  const { path, ...certificate } = makeCertificate(context, "platform.claude.com");
  const made = await realProject(context, cli, { args: [], env: { ...env, NODE_EXTRA_CA_CERTS: path } });
  const saveLogin = () => writeFiles(made.env.HOME, { [file]: account[format]() });
  saveLogin();
  writeFiles(made.env.HOME, { ".codex/config.toml": `model_provider = "own"\nmodel_providers.own = ${PROVIDER}\n` });
  return {
    saveLogin,
    readLogin: () => readFileSync(join(made.env.HOME, file), "utf8"),
    /** Runs all the trials at once, offline, and gives each one's failure, or else its status. */
    async run(script: Script, trials: number) {
      const server = requireLogin(modelServer(cli.protocol, script).server, account);
      const secure = createServer(certificate, (request, response) => account.answerRefresh(request, response));
      server.on("connect", (request, socket) => {
        socket.on("error", () => {});
        if (request.url !== "platform.claude.com:443") return void socket.destroy();
        socket.write("HTTP/1.1 200 OK\r\n\r\n");
        secure.emit("connection", socket);
      });
      const command = [process.execPath, bin, "run", "--trials", `${trials}`, "--concurrency", `${trials}`];
      await runOffline(server, command, { cwd: made.dir, env: made.env });
      const folders = Array.from({ length: trials }, (_, n) => `out/attempts/library/real/${n + 1}`);
      return folders.map((dir) => made.json(`${dir}/attempt.json`).failure ?? made.json(`${dir}/score.json`).status);
    },
  };
}

test("codex: eight parallel attempts with an expired login all succeed, with one refresh", async (context) => {
  const account = openAccount();
  const { run, readLogin } = await setUp(context, "codex", account);
  expect(await run({ [MAIN]: [REPORT] }, 8)).toEqual(Array(8).fill("graded"));
  expect(account.requests).toHaveLength(1);
  expect(readLogin()).toContain("dummy-refresh-token-1");
}, 300_000);

test.for(["codex", "claude"] as const)(
  "%s: an attempt starts from an expired login, and goes on when a later refresh ends its token",
  { timeout: 300_000 },
  async (name, context) => {
    const account = openAccount();
    const { run, saveLogin, readLogin } = await setUp(context, name, account);
    const refreshAsUser = () => {
      account.rotate();
      saveLogin();
      return { calls: [CLIS[name].pause] };
    };
    expect(await run({ [MAIN]: [refreshAsUser, REPORT] }, 1)).toEqual(["graded"]);
    expect([account.requests.length, account.refreshes]).toEqual([1, 2]);
    expect(readLogin()).toContain("dummy-refresh-token-2");
  },
);
