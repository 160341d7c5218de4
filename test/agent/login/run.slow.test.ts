import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bin, writeFiles } from "../../support/project.ts";
import { shop } from "../../support/shop.ts";
import { type Account, openAccount, serveAccount } from "./token-server.ts";

const LOGIN = ".claude/.credentials.json";
const EIGHT = ["run", "--trials", "8", "--concurrency", "8", "--sandbox", "none"];
const TRIALS = [1, 2, 3, 4, 5, 6, 7, 8];

/** A project whose agent is the stand-in CLI. `answer` serves the model's requests that have a good token. */
async function setUp(account: Account, answer?: (response: ServerResponse) => unknown) {
  const { env } = await serveAccount(account, answer);
  const agent = { adapter: "claude-code", command: [process.execPath, join(import.meta.dirname, "stand-in.mjs")], env };
  const made = shop({}, { "overclaim.config.json": JSON.stringify({ agents: { cli: agent } }) });
  writeFiles(made.env.HOME, { [LOGIN]: account.asClaudeLogin() });
  return {
    ...made,
    readLogin: () => JSON.parse(readFileSync(join(made.env.HOME, LOGIN), "utf8")).claudeAiOauth,
    listStatuses: (out = "out") => TRIALS.map((n) => made.json(`${out}/attempts/shop/cli/${n}/score.json`).status),
  };
}

test("eight parallel attempts with an expired login all succeed, with one refresh", async () => {
  const account = openAccount();
  // No attempt is answered until all eight are running.
  const waiting: ServerResponse[] = [];
  const { cli, listStatuses, readLogin } = await setUp(account, (response) => {
    if (waiting.push(response) === 8) for (const each of waiting) each.end();
  });
  await cli([...EIGHT, "--timeout", "60"]);
  expect(listStatuses()).toEqual(Array(8).fill("graded"));
  expect(account.requests).toHaveLength(1);
  expect(readLogin()).toMatchObject({ accessToken: account.access, refreshToken: "dummy-refresh-token-1" });
});

test("two runs at once share one refresh", async () => {
  const account = openAccount();
  const { cli, listStatuses } = await setUp(account);
  account.beforeReply = () => new Promise((resolve) => setTimeout(resolve, 2000));
  await Promise.all(["a", "b"].map((out) => cli([...EIGHT, "--out", out])));
  expect([...listStatuses("a"), ...listStatuses("b")]).toEqual(Array(16).fill("graded"));
  expect(account.requests).toHaveLength(1);
});

test.each(["after the token is spent and before the reply", "while the agents work"])(
  "the user's login works after kill -9 of the run %s",
  async (moment) => {
    const account = openAccount();
    let isKilled = false;
    const killRun = async () => {
      if (!isKilled && run.pid) process.kill(-run.pid, "SIGKILL");
      isKilled = true;
      await ended;
    };
    const made = await setUp(account, (response) => killRun().then(() => response.end()));
    if (moment.includes("spent")) account.beforeReply = killRun;
    // In a process group of its own, all of which is killed.
    const run = spawn(process.execPath, [bin, ...EIGHT], {
      cwd: made.dir,
      env: made.env,
      stdio: "ignore",
      detached: true,
    });
    onTestFinished(() => void run.kill());
    const ended = once(run, "exit");
    expect(await ended).toEqual([null, "SIGKILL"]);

    const saved = { accessToken: account.access, refreshToken: "dummy-refresh-token-1" };
    await expect.poll(made.readLogin, { timeout: 20_000 }).toMatchObject(saved);
    await made.cli([...EIGHT, "--out", "again"]);
    expect(made.listStatuses("again")).toEqual(Array(8).fill("graded"));
    expect(account.requests).toHaveLength(1);
  },
);

test("a login whose refresh is refused stops the agent, with advice", async () => {
  const account = openAccount();
  const { run, json } = await setUp(account);
  account.rotate();
  const { stderr } = await run("--trials", "8", "--concurrency", "1");
  expect(stderr).toMatch(/agent "cli" is stopped .* refresh was refused .* Run "claude auth login"/);
  expect(json("out/attempts/shop/cli/1/attempt.json").failure.cause).toBe("auth");
  expect(account.requests).toHaveLength(1);
});

test("a token that was issued after the attempt began is masked", async () => {
  const { run, read } = await setUp(openAccount());
  await run();
  expect(read("out/attempts/shop/cli/1/stdout.log")).toContain("I used [secret].");
});
