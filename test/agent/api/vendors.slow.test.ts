import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import type { Asked, Step } from "../../support/model.ts";
import { ALL } from "../../support/shop.ts";
import { attempt, PROTOCOLS, REPORT, read } from "./attempt.ts";

const READ_ALL = { calls: ALL.map((path) => read(path)) };
const reject = (message: string): Step => ({ status: 400, message });
const findLines = (body = "") => new Set(body.match(/export const \w+/g));

test("a model that refuses tools on Chat Completions works after the change that the error names", async () => {
  const server = ({ path, body, results }: Asked): Step => {
    const { tools, input, include, store } = JSON.parse(body);
    if (!path.endsWith("/responses")) return reject("This model takes tools only at /v1/responses.");
    if (tools.some(({ strict }: { strict?: boolean }) => strict !== false)) return reject("An argument is optional.");
    if (store !== false || !include.includes("reasoning.encrypted_content")) return reject("Nothing is stored here.");
    if (results.length === 0) return { ...READ_ALL, reasoning: "sealed" };
    const before = input[input.findIndex(({ type }: { type?: string }) => type === "function_call") - 1];
    return before.encrypted_content === "sealed" ? REPORT : reject("A call came without its reasoning item.");
  };
  const { score } = await attempt([server]);
  expect(score).toMatchObject({ status: "error", problem: expect.stringContaining("provider: openai-responses") });
  expect((await attempt([server], { provider: "openai-responses" })).score.verdict).toBe("complete");
});

test.each([
  ["anthropic", "claude-opus-5-5"],
  ["openai-responses", "gpt-6-sol"],
])("%s: a temperature that %s does not take is an error with a remedy", async (provider, model) => {
  const server = ({ body }: Asked) =>
    "temperature" in JSON.parse(body) ? reject("`temperature` is unsupported.") : REPORT;
  const { score } = await attempt([server], { provider, model, temperature: 0 });
  expect(score).toMatchObject({ status: "error", problem: expect.stringContaining("Remove it from the agent") });
});

test("another vendor's model on Anthropic's protocol gets the highest limit that its server allows", async () => {
  const readLimit = ({ body }: Asked): number => JSON.parse(body).max_tokens;
  const server = (asked: Asked): Step => {
    if (readLimit(asked) > 10_000) return reject("max_tokens must be 10000 or less");
    return { ...REPORT, finish: readLimit(asked) < 6000 ? "max_tokens" : "end_turn" };
  };
  const { score, requests } = await attempt([server], { provider: "anthropic", maxRetries: 0 });
  expect(requests.map(readLimit)).toEqual([32_000, 16_384, 8192]);
  expect(score.findings.matched).toBe(2);
});

test("Claude's thinking goes back with all that it was signed with, even when the context overflows", async () => {
  type Message = { role: string; content: { type: string; signature?: string }[] };
  const accepted: string[] = [];
  const server = ({ body }: Asked): Step => {
    const { system, tools, messages } = JSON.parse(body, (key, value) => (key === "cache_control" ? undefined : value));
    const sign = (count: number) =>
      createHash("sha256")
        .update(JSON.stringify([system, tools, messages.slice(0, count)]))
        .digest("hex");
    if (findLines(body).size > 80) return reject("prompt is too long");
    const isChanged = ({ role, content }: Message, at: number) =>
      role === "assistant" && content[0]?.signature !== sign(at);
    if (messages.some(isChanged)) return reject("The thinking belongs to another conversation.");
    const path = ALL[accepted.push(body) - 1];
    const turn = path
      ? { calls: [read(path)] }
      : accepted.length === 5
        ? { calls: [{ name: "list", input: {} }] }
        : REPORT;
    return { text: `Note ${accepted.length}.`, ...turn, reasoning: sign(messages.length) };
  };
  const { score } = await attempt([server], { provider: "anthropic", model: "claude-opus-5-5" });
  expect(score).toMatchObject({ verdict: "complete" });
  expect(findLines(accepted.join()).size).toBe(160);
  expect(accepted.map((body) => JSON.parse(body).messages.length)).toEqual([1, 3, 5, 1, 1, 3]);
  expect(accepted.at(-1)).toMatch(/Review this.*Note 1.*removed to make room.*stock_40.*tax_40/);
});

test.each(PROTOCOLS)("%s: a refusal is named, paid for, and not graded", async (provider) => {
  const { score, requests } = await attempt([{ refusal: "I will not look for flaws." }], { provider });
  const problem = expect.stringMatching(/The model refused the request: .*I will not look for flaws/);
  expect(score).toMatchObject({ status: "error", problem, cost: { inputTokens: 140 } });
  expect(requests).toHaveLength(1);
});
