import { expect, test } from "vitest";
import type { Agent } from "../../../src/agent/adapter.ts";
import { askModel } from "../../../src/agent/model/client.ts";
import { resolveEndpoint } from "../../../src/agent/model/endpoint.ts";
import type { AgentEntry } from "../../../src/agent/options.ts";
import { type Step, scriptedModel } from "../../support/model.ts";

const EXPORTED = { OPENAI_API_KEY: "exported-1", ANTHROPIC_API_KEY: "exported-2" };
const PROTOCOLS = ["openai", "openai-responses", "anthropic"] as const;
const NOW = { "retry-after": "0" };

function agent(options: AgentEntry, env: object = EXPORTED): Agent {
  return { name: "m", options: { model: "small", ...options, adapter: "api" }, env: { ...env, ...options.env } };
}
const ask = (options: AgentEntry) =>
  askModel(agent(options), { system: "s", prompt: "p" }, new AbortController().signal);

test.each(PROTOCOLS)("%s: waits as long as Retry-After says, and sends no key", async (provider) => {
  const busy = { status: 429, message: "Slow down, or see billing", headers: { "retry-after": "1.2" } };
  const { baseUrl, requests } = await scriptedModel(busy, { text: "Yes." });
  const usage = { inputTokens: 140, cachedTokens: 40, outputTokens: 10 };
  expect(await ask({ baseUrl, provider })).toMatchObject({ text: "Yes.", usage });
  expect((requests[1]?.at ?? 0) - (requests[0]?.at ?? 0)).toBeGreaterThan(1150);
  expect(JSON.stringify(requests)).not.toContain("exported");
});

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

test.each(PROTOCOLS)("%s: a reply that breaks off is no answer", async (provider) => {
  const { baseUrl } = await scriptedModel({ text: "I read everything", finish: null });
  expect((await ask({ baseUrl, provider, maxRetries: 0 })).failure?.cause).toBe("api");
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

test.each<[AgentEntry, string, string]>([
  [{}, "openai-responses", "https://api.openai.com/v1"],
  [{ baseUrl: "https://eu.api.openai.com/v1" }, "openai-responses", "https://eu.api.openai.com/v1"],
  [{ provider: "openai" }, "openai", "https://api.openai.com/v1"],
  [{ baseUrl: "https://llm.example.com/v1" }, "openai", "https://llm.example.com/v1"],
  [{ env: { OPENAI_BASE_URL: "https://llm.example.com" } }, "openai", "https://llm.example.com/v1"],
  [{ baseUrl: "https://llm.example.com/v1/responses" }, "openai-responses", "https://llm.example.com/v1"],
])("%j speaks %s", (options, provider, baseUrl) => {
  expect(resolveEndpoint(agent(options))).toMatchObject({ provider, baseUrl });
});

test.each<[AgentEntry["provider"], Step, string]>([
  ["openai", { text: "It is", finish: "content_filter" }, "content filter"],
  ["openai-responses", { text: "It is", finish: "content_filter" }, "content filter"],
  ["anthropic", { finish: "refusal" }, "gave no reason"],
  ["openai", { status: 400, code: "content_filter", message: "Filtered." }, "Filtered."],
  ["openai-responses", { status: 403, code: "bio_policy", message: "Not allowed." }, "Not allowed."],
  ["openai-responses", { status: 400, code: "invalid_prompt", message: "It was flagged." }, "flagged"],
])("%s: %j is a refusal, and is not asked again", async (provider, step, reason) => {
  const { baseUrl, requests } = await scriptedModel(step);
  const message = expect.stringMatching(`^The model refused the request.*${reason}`);
  expect(await ask({ baseUrl, provider })).toEqual({ failure: { cause: "api", message } });
  expect(requests).toHaveLength(1);
});

test.each<[AgentEntry, object]>([
  [{ provider: "openai", temperature: 0 }, { temperature: 0 }],
  [
    { provider: "anthropic", model: "claude-opus-5-5", temperature: 1 },
    { temperature: 1, max_tokens: 128_000 },
  ],
  [
    { provider: "anthropic", temperature: 1.5, maxTokens: 50_000 },
    { temperature: 1.5, max_tokens: 50_000 },
  ],
  [
    { provider: "openai-responses", model: "gpt-5.4", temperature: 0 },
    { temperature: 0, store: false },
  ],
  [
    { provider: "openai-responses", effort: "high", maxTokens: 99 },
    { reasoning: { effort: "high" }, max_output_tokens: 99 },
  ],
])("%j is sent as it is written", async (options, sent) => {
  const { baseUrl, requests } = await scriptedModel({ text: "Yes." });
  await ask({ baseUrl, ...options });
  expect(JSON.parse(requests[0]?.body ?? "")).toMatchObject(sent);
});

test("a limit on tokens that the user chose is not lowered", async () => {
  const { baseUrl, requests } = await scriptedModel({ status: 400, message: "max_tokens is too large" });
  expect((await ask({ baseUrl, provider: "anthropic", maxTokens: 32_000 })).failure?.message).toContain("max_tokens");
  expect(requests).toHaveLength(1);
});
