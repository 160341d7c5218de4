import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import type { Agent } from "../../../src/agent/adapter.ts";
import { root } from "../../support/needs.ts";
import { scratch } from "../../support/project.ts";
import { type Account, listen, openAccount, serveAccount } from "./token-server.ts";

// The refresh is a program of its own, so it must be built.
const { borrowLogin }: typeof import("../../../src/agent/login.ts") = await import(join(root, "dist/agent/login.js"));
const { watchLentSecrets }: typeof import("../../../src/agent/login/secrets.ts") = await import(
  join(root, "dist/agent/login/secrets.js")
);

const REFUSED = { cause: "auth", message: "401 Unauthorized" } as const;
const SOON = { timeout: 20_000 };
const read = (path: string) => readFileSync(path, "utf8");

async function setUp(account: Account, text = account.asCodexLogin()) {
  const own = join(scratch({ "cli/login.json": text }), "cli/login.json");
  const served = await serveAccount(account);
  async function borrow(env: Record<string, string> = {}, signal?: AbortSignal) {
    const lent = join(scratch(), "cli/login.json");
    const agent = { name: "a", options: {}, env: { ...served.env, ...env } } as Agent;
    const login = await borrowLogin(own, lent, agent, signal);
    onTestFinished(login.end);
    return { ...login, lent };
  }
  return { own, borrow, url: served.url };
}

test.each([
  ["asCodexLogin", { client_id: "app_EMoamEEZ73f0CkXaXp7hrann" }],
  ["asClaudeLogin", { client_id: "9d1c250a-e61b-44d9-88ed-5944d1962f5e", scope: "user:inference user:profile" }],
] as const)("%s: one refresh serves all, and no copy has the refresh token", async (format, fields) => {
  const account = openAccount();
  const { own, borrow } = await setUp(account, account[format]());
  const copies = await Promise.all([borrow(), borrow(), borrow()]);
  expect(account.requests).toEqual([
    { grant_type: "refresh_token", refresh_token: "dummy-refresh-token-0", ...fields },
  ]);
  expect(read(own)).toContain("dummy-refresh-token-1");
  expect(readdirSync(dirname(own))).toEqual(["login.json"]);
  for (const { lent } of copies) {
    expect(read(lent)).toContain(account.access);
    expect(read(lent)).not.toContain("dummy-refresh-token");
    expect(statSync(lent).mode & 0o777).toBe(0o600);
  }
});

test("a login that is still good, or that the agent does not use, is left alone", async () => {
  const [good, unused] = [openAccount(3600), openAccount()];
  await (await setUp(good)).borrow();
  await (await setUp(unused)).borrow({ CODEX_API_KEY: "dummy-key" });
  expect([...good.requests, ...unused.requests]).toEqual([]);
});

test("a link stays a link, and the file keeps its mode and its other fields", async () => {
  const account = openAccount();
  const { own, borrow } = await setUp(account);
  const target = join(scratch(), "kept.json");
  renameSync(own, target);
  symlinkSync(target, own);
  chmodSync(target, 0o640);
  await borrow();
  expect(lstatSync(own).isSymbolicLink()).toBe(true);
  expect(statSync(target).mode & 0o777).toBe(0o640);
  expect(JSON.parse(read(target)).tokens).toMatchObject({
    refresh_token: account.refresh,
    account_id: "dummy-account",
  });
});

test("the refresh token of a read-only login is not spent", async () => {
  const account = openAccount();
  const { own, borrow } = await setUp(account);
  chmodSync(own, 0o400);
  const { explain } = await borrow();
  expect(account.requests).toEqual([]);
  expect(explain(REFUSED)).toEqual({ cause: "auth", message: expect.stringContaining("(it is read-only)") });
});

test("a refusal is asked for once, changes nothing, and explains only a failure to sign in", async () => {
  const account = openAccount();
  const { own, borrow } = await setUp(account);
  const before = read(own);
  account.rotate();
  await borrow();
  const { explain } = await borrow();
  expect([account.requests.length, read(own)]).toEqual([1, before]);
  expect(explain(REFUSED)).toEqual({
    cause: "auth",
    message: `The login in ${own} has expired, and its refresh was refused (HTTP 400, invalid_grant). Run "codex login".`,
  });
  expect(explain(undefined)).toBeUndefined();
  expect(explain({ cause: "quota", message: "Spent." })).toEqual({ cause: "quota", message: "Spent." });
});

test.each([
  [[503, 429], REFUSED],
  [[503, 403, 503], { cause: "api", message: expect.stringContaining("could not be refreshed for now (HTTP 503)") }],
])("after the statuses %j, the failure is %j", async (outages, failure) => {
  const account = Object.assign(openAccount(), { outages: [...outages] });
  const { own, borrow } = await setUp(account);
  expect((await borrow()).explain(REFUSED)).toEqual(failure);
  expect(account.requests).toHaveLength(3);
  expect(read(own)).toContain(account.refresh);
});

test("a token that expires during an attempt is replaced in its copy, and both are given for masking", async () => {
  const masked: string[] = [];
  onTestFinished(watchLentSecrets((secrets) => masked.push(...secrets)));
  const account = openAccount(6);
  const first = account.access;
  const { lent } = await (await setUp(account)).borrow();
  expect(read(lent)).toContain(first);
  await expect.poll(() => read(lent), SOON).not.toContain(first);
  expect([JSON.parse(read(lent)).tokens.access_token, account.refreshes]).toEqual([account.access, 1]);
  expect(masked).toEqual(expect.arrayContaining([first, account.access]));
});

test("tokens that seem to have expired on arrival do not cause a flood of refreshes", async () => {
  const account = Object.assign(openAccount(), { lifetime: -60 });
  const { borrow } = await setUp(account);
  await borrow();
  await borrow();
  expect(account.refreshes).toBe(1);
});

test("a refresh by the user's own CLI reaches a running attempt, even if the CLI there has rewritten its copy", async () => {
  const account = openAccount(3600);
  const { own, borrow } = await setUp(account, account.asClaudeLogin());
  const { lent } = await borrow();
  writeFileSync(`${lent}.new`, JSON.stringify({ ...JSON.parse(read(lent)), note: "x".repeat(500) }));
  renameSync(`${lent}.new`, lent);
  account.rotate();
  writeFileSync(own, account.asClaudeLogin());
  await expect.poll(() => JSON.parse(read(lent)).claudeAiOauth.accessToken, SOON).toBe(account.access);
  expect(account.requests).toEqual([]);
});

test.each(["cli/.oauth_refresh.lock", "cli.lock"])(
  "while Claude Code holds %s, its refresh is awaited",
  async (name) => {
    const account = openAccount();
    const { own, borrow } = await setUp(account, account.asClaudeLogin());
    const lock = join(own, "../..", name);
    mkdirSync(lock);
    const borrowing = borrow();
    await expect.poll(() => readdirSync(dirname(own)), SOON).toContain("login.json.overclaim.lock");
    await sleep(500);
    account.rotate();
    writeFileSync(own, account.asClaudeLogin());
    rmSync(lock, { recursive: true });
    expect(read((await borrowing).lent)).toContain(account.access);
    expect(account.requests).toEqual([]);
  },
);

test("the lock of a dead process is taken over", async () => {
  const account = openAccount();
  const { own, borrow } = await setUp(account);
  mkdirSync(`${own}.overclaim.lock`);
  utimesSync(`${own}.overclaim.lock`, 0, 0);
  await borrow();
  expect([account.refreshes, readdirSync(dirname(own))]).toEqual([1, ["login.json"]]);
});

test("a refusal is no failure if the user's own CLI got there first", async () => {
  const account = openAccount();
  const { own, borrow } = await setUp(account);
  const answer = account.answerRefresh;
  account.answerRefresh = (request, response) => {
    account.rotate();
    writeFileSync(own, account.asCodexLogin());
    return answer(request, response);
  };
  const { lent, explain } = await borrow();
  expect(read(lent)).toContain(account.access);
  expect(explain(REFUSED)).toEqual(REFUSED);
});

test("a logout during the refresh stands", async () => {
  const account = openAccount();
  const { own, borrow } = await setUp(account);
  account.beforeReply = async () => rmSync(own);
  await borrow();
  expect([account.refreshes, readdirSync(dirname(own))]).toEqual([1, []]);
});

test("an attempt that is stopped does not wait for the refresh, which is still saved", async () => {
  const account = openAccount();
  const { own, borrow } = await setUp(account);
  const stop = new AbortController();
  const borrowing = borrow({}, stop.signal);
  account.beforeReply = () => {
    stop.abort();
    return borrowing;
  };
  await borrowing;
  await expect.poll(() => read(own), SOON).toContain("dummy-refresh-token-1");
});

test("the refresh goes through HTTP_PROXY", async () => {
  const account = openAccount();
  const { borrow, url } = await setUp(account);
  const tunnels: unknown[] = [];
  const proxy = createServer().on("connect", (request, socket) => {
    tunnels.push(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const server = connect(Number(new URL(url).port), "127.0.0.1");
    for (const end of [socket, server]) end.on("error", () => {});
    socket.pipe(server).pipe(socket);
  });
  await borrow({ HTTP_PROXY: await listen(proxy) });
  expect([tunnels, account.refreshes]).toEqual([[new URL(url).host], 1]);
});

const TAMPERINGS: Record<string, (lent: string, own: string) => void> = {
  "writes other tokens": (lent) => writeFileSync(lent, read(lent).replace('""', '"forged-refresh-token"')),
  "links its copy to the login"(lent, own) {
    rmSync(lent);
    symlinkSync(own, lent);
  },
  "hard-links its copy to the login"(lent, own) {
    rmSync(lent);
    linkSync(own, lent);
  },
  "links its folder to the login's"(lent, own) {
    rmSync(dirname(lent), { recursive: true });
    symlinkSync(dirname(own), dirname(lent));
  },
};

test.each(Object.entries(TAMPERINGS))("an agent that %s does not change the user's login", async (_name, tamper) => {
  const account = openAccount(3600);
  const { own, borrow } = await setUp(account);
  const [tampered, honest] = [await borrow(), await borrow()];
  tamper(tampered.lent, own);
  // The tokens stay the same, so that the user's file differs from a copy only by its refresh token.
  const changed = read(own).replace("dummy-account", "other-account");
  writeFileSync(own, changed);
  await expect.poll(() => read(honest.lent), SOON).toContain("other-account");
  await sleep(500);
  tampered.end();
  expect(read(own)).toBe(changed);
});

test("opencode's copy keeps keys and Copilot's lasting token, and no other refresh token", async () => {
  const oauth = { type: "oauth", access: "dummy-access", refresh: "dummy-refresh", expires: Date.now() + 3600_000 };
  const saved = { openai: oauth, other: oauth, "github-copilot": oauth, groq: { type: "api", key: "dummy-key" } };
  const { own, lent } = { own: join(scratch(), "auth.json"), lent: join(scratch(), "auth.json") };
  writeFileSync(own, JSON.stringify(saved));
  // A model of another provider means that no refresh is ever sent.
  (await borrowLogin(own, lent, { name: "a", options: { model: "groq/a" }, env: {} } as Agent)).end();
  const blank = { ...oauth, refresh: "" };
  expect(JSON.parse(read(lent))).toEqual({ ...saved, openai: blank, other: blank });
});

test.each(['{"refresh_token": "dummy-lasting-token", "expiry_date": 1}', "not JSON"])(
  "%s is copied as it is",
  async (text) => {
    const { borrow } = await setUp(openAccount(), text);
    expect(read((await borrow()).lent)).toBe(text);
  },
);
