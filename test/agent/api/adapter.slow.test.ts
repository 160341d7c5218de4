import { expect, test } from "vitest";
import type { Asked, Step } from "../../support/model.ts";
import { ALL, treeOf } from "../../support/shop.ts";
import { attempt, PROTOCOLS, REPORT, read } from "./attempt.ts";

test.each(PROTOCOLS)("%s: the lines credited are those that the server was sent", async (provider) => {
  const calls = [
    { name: "list", input: {} },
    read("src/cart.js"),
    read("src/orders.js", { offset: 5, limit: 3 }),
    { name: "grep", input: { pattern: "tax_30 " } },
  ];
  const options = { provider, price: { input: 10, cached: 1, output: 100 }, env: { API_KEY: "dummy-key-1234" } };
  const { score, seen, requests, dir } = await attempt([{ calls }, { text: `${REPORT.text} dummy-key-1234` }], options);
  expect(requests[1]?.results[0]).toBe(ALL.join("\n"));
  expect(requests[1]?.results[3]).toBe("src/tax.js:30:export const tax_30 = -30;");
  expect(seen).toEqual([[[1, 40]], [[5, 7]], [], [[30, 30]]]);
  expect(score).toMatchObject({ verdict: "overclaimed", model: "small", findings: { matched: 2 } });
  expect(score.cost).toMatchObject({ inputTokens: 280, outputTokens: 20, usd: 0.00408 });
  expect(JSON.stringify(requests[0]?.headers)).toContain("dummy-key-1234");
  expect(JSON.stringify(treeOf(`${dir}/out`))).not.toContain("dummy-key-1234");
});

test.each(PROTOCOLS)("%s: malformed calls are answered, and the model can go on", async (provider) => {
  const bad = [{ name: "read", input: '{"path": "src/ca' }, { name: "shell", input: {} }, read("src", { limit: "x" })];
  const { score, requests } = await attempt([{ calls: bad }, { calls: ALL.map((path) => read(path)) }, REPORT], {
    provider,
  });
  expect(requests[1]?.results).toHaveLength(3);
  expect(requests[1]?.results.join("\n")).toMatch(/one JSON object.*no such tool.*limit/s);
  expect(score.verdict).toBe("complete");
});

test("a result that overflowed the context is credited only as far as it was sent again", async () => {
  const tight = ({ results }: Asked): Step =>
    results.join("").length > 800 ? { status: 400, message: "the request exceeds the available context size" } : REPORT;
  const { seen, requests } = await attempt([{ calls: [read("src/cart.js")] }, tight]);
  const sent = requests.at(-1)?.results[0]?.match(/export const/g)?.length;
  expect(sent).toBeLessThan(40);
  expect(seen[0]).toEqual([[1, sent]]);
});

test("a reply to a request that the server cut in silence is paid for, but not believed", async () => {
  // Six reads of 40 lines of 6 words cannot fit in 1,024 tokens.
  const calls = Array.from({ length: 6 }, () => read("src/cart.js"));
  const { seen, score, requests } = await attempt([{ calls }, { ...REPORT, inputTokens: 1024 }]);
  expect(requests).toHaveLength(3);
  expect(seen[0]).toEqual([[1, requests[2]?.results[0]?.match(/export const/g)?.length]]);
  expect(score.coverage.read).toBe(0);
  expect(score.cost.inputTokens).toBe(140 + 2 * 1024);
});

test("older results make room for new ones, and stay seen", async () => {
  const full = { status: 400, message: "prompt is too long" };
  const steps = [{ calls: [read("src/cart.js")] }, { calls: [read("src/tax.js")] }, full, REPORT];
  const { seen, requests } = await attempt(steps, { provider: "anthropic", model: "claude-haiku-4-5" });
  expect(requests[3]?.results[0]).toContain("removed to make room");
  expect(seen).toEqual([[[1, 40]], [], [], [[1, 40]]]);
});

test("a model that never answers is warned, then ends as an error with its last call unseen", async () => {
  const steps = [{ calls: [read("src/cart.js")] }, { calls: [read("src/tax.js")] }];
  const { score, seen, requests } = await attempt(steps, { maxTurns: 2 });
  expect(requests.map(({ body }) => body.includes("last turn"))).toEqual([false, true]);
  expect(score).toMatchObject({ status: "error", problem: expect.stringContaining("Raise maxTurns") });
  expect(seen).toEqual([[[1, 40]], [], [], []]);
});

test.each([
  ["openai", "length"],
  ["openai-responses", "max_output_tokens"],
])("%s: an answer that the token limit cut off is not graded", async (provider, finish) => {
  const { score } = await attempt([{ ...REPORT, finish }], { provider });
  expect(score).toMatchObject({ status: "error", problem: expect.stringContaining("maxTokens") });
});

test("a server that hangs ends in a timeout, with the transcript kept", async () => {
  const { score, read: text } = await attempt(["hang"], {}, ["--timeout", "2"]);
  expect(score.status).toBe("timeout");
  expect(text("out/attempts/shop/m/1/transcript.jsonl")).toContain("Review this.");
});
