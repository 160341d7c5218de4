import { expect, test } from "vitest";
import type { Agent } from "../../../src/agent/adapter.ts";
import { askModel } from "../../../src/agent/model/client.ts";
import { resolveEndpoint } from "../../../src/agent/model/endpoint.ts";
import type { AgentEntry } from "../../../src/agent/options.ts";
import { scriptedModel } from "../../support/model.ts";

const EXPORTED = { OPENAI_API_KEY: "exported-1", ANTHROPIC_API_KEY: "exported-2" };
const NOW = { "retry-after": "0" };

function agent(options: AgentEntry, env: object = EXPORTED): Agent {
  return { name: "m", options: { model: "small", ...options, adapter: "api" }, env: { ...env, ...options.env } };
}
const ask = (options: AgentEntry) =>
  askModel(agent(options), { system: "s", prompt: "p" }, new AbortController().signal);

test.each(["openai", "anthropic"] as const)(
  "%s: waits as long as Retry-After says, and sends no key",
  async (provider) => {
    const busy = { status: 429, message: "Slow down, or see billing", headers: { "retry-after": "1.2" } };
    const { baseUrl, requests } = await scriptedModel(busy, { text: "Yes." });
    const usage = { inputTokens: 140, cachedTokens: 40, outputTokens: 10 };
    expect(await ask({ baseUrl, provider })).toMatchObject({ text: "Yes.", usage });
    expect((requests[1]?.at ?? 0) - (requests[0]?.at ?? 0)).toBeGreaterThan(1150);
    expect(JSON.stringify(requests)).not.toContain("exported");
  },
);

test.each([
  [401, "No.", {}, "auth", 1],
  [429, "You exceeded your current quota", {}, "quota", 1],
  [429, "Busy", NOW, "rate-limit", 3],
  [429, "Busy", { "retry-after": "86400" }, "rate-limit", 1],
  [503, "Down", NOW, "api", 3],
  [404, "No such model", {}, "api", 1],
])("%i %s %j is the failure %s after %i requests", async (status, message, headers, cause, count) => {
  const { baseUrl, requests } = await scriptedModel({ status, message, headers });
  expect((await ask({ baseUrl, maxRetries: 2 })).failure).toEqual({ cause, message: expect.stringContaining(message) });
  expect(requests).toHaveLength(count);
});

test("a reply that breaks off is no answer", async () => {
  const { baseUrl } = await scriptedModel({ text: "I read everything", finish: null });
  expect((await ask({ baseUrl, maxRetries: 0 })).failure?.cause).toBe("api");
});

test("a redirect is not followed", async () => {
  const other = await scriptedModel({ text: "Yes." });
  const headers = { location: `${other.baseUrl}/messages` };
  const { baseUrl } = await scriptedModel({ status: 307, message: "Moved", headers });
  expect((await ask({ baseUrl, provider: "anthropic" })).failure?.message).toContain("307");
  expect(other.requests).toEqual([]);
});

test("an exported key goes only to the host that it was exported for", () => {
  const local = "http://127.0.0.1:1";
  expect(resolveEndpoint(agent({ model: "claude-x" }))).toMatchObject({ provider: "anthropic", key: "exported-2" });
  expect(resolveEndpoint(agent({ baseUrl: local }))).toEqual({
    provider: "openai",
    baseUrl: `${local}/v1`,
    model: "small",
  });
  expect(resolveEndpoint(agent({ env: { OPENAI_BASE_URL: local } })).key).toBeUndefined();
  const proxied = { ...EXPORTED, OPENAI_BASE_URL: local };
  expect(resolveEndpoint(agent({}, proxied)).key).toBe("exported-1");
  expect(() => resolveEndpoint(agent({ baseUrl: "https://api.openai.com/v1" }, proxied))).toThrow("no key");
  expect(() => resolveEndpoint(agent({ baseUrl: "localhost:8080" }))).toThrow("not a URL");
});
