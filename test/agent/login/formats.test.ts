import { expect, test } from "vitest";
import { codexLogin } from "../../../src/agent/login/codex.ts";
import { opencodeLogin } from "../../../src/agent/login/opencode.ts";
import { requestTokens } from "../../../src/agent/login/request.ts";
import { isDue, parseLogin } from "../../../src/agent/login/saved.ts";
import { openAccount, serveAccount } from "./token-server.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const claude = (left: number) => ({ claudeAiOauth: { refreshToken: "r", expiresAt: Date.now() + left } });
const codex = (age: number, more = {}) => ({
  tokens: { access_token: "opaque", refresh_token: "r" },
  last_refresh: new Date(Date.now() - age).toISOString(),
  ...more,
});

test.each([
  ["a token with 9 minutes left", claude(9 * MINUTE), true],
  ["one with 11 minutes left", claude(11 * MINUTE), false],
  ["one with no refresh token", { claudeAiOauth: { refreshToken: "", expiresAt: 0 } }, false],
  ["a Codex token of no known expiry, after 9 days", codex(9 * DAY), true],
  ["the same after 7 days", codex(7 * DAY), false],
  ["old Codex tokens beside the API key that is used", codex(9 * DAY, { OPENAI_API_KEY: "k" }), false],
  ["opencode's ChatGPT sign-in", { openai: { type: "oauth", refresh: "r", expires: 1 } }, true],
  ["a Google sign-in", { access_token: "a", refresh_token: "r", expiry_date: 1 }, false],
])("whether a refresh is due for %s", (_name, login, expected) => {
  expect(isDue(parseLogin(JSON.stringify(login)))).toBe(expected);
});

test("a Codex login is refreshed as the client that it was issued to", () => {
  const login = { tokens: { refresh_token: "r", oauth_provenance: { client_id: "dummy-client" } } };
  expect(codexLogin.buildRequest(login, {}).fields).toEqual({ client_id: "dummy-client" });
});

test("opencode's ChatGPT sign-in is refreshed with a form, and its other entries stay", async () => {
  const account = openAccount();
  const { url } = await serveAccount(account);
  const login = {
    openai: { type: "oauth", refresh: account.refresh, accountId: "a" },
    groq: { type: "api", key: "k" },
  };
  const request = { ...opencodeLogin.buildRequest(login, {}), url: `${url}/oauth/token` };
  const tokens = await requestTokens(request, account.refresh);
  if ("kind" in tokens) throw new Error(tokens.detail);
  expect(request.asForm).toBe(true);
  expect(opencodeLogin.applyTokens(login, tokens)).toEqual({
    groq: login.groq,
    openai: { ...login.openai, access: account.access, refresh: "dummy-refresh-token-1", expires: expect.any(Number) },
  });
});
