// Holds one long conversation directly and through the recording proxy of a real run. Build first.
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { CLI, count, inScratch, median, outputOf, scaled } from "./measure.mjs";
import { writeProject } from "./project.mjs";

const TURNS = scaled(200, 20);
const MAX_ADDED_MS = 5;
const MAX_STORED = 2;

await inScratch(async (cwd, env) => {
  const model = await startModel();
  writeProject(cwd, 10);
  const command = [process.execPath, join(import.meta.dirname, "proxy-agent.mjs"), model.url, String(TURNS)];
  const agents = { talker: { command, record: { MODEL_URL: model.url } } };
  writeFileSync(join(cwd, "overclaim.config.json"), JSON.stringify({ agents }));
  await outputOf([process.execPath, CLI, "run", "--sandbox=none"], { cwd, env }).finally(model.stop);

  const attempt = join(cwd, "out/attempts/bench/talker/1");
  const read = (name) => JSON.parse(readFileSync(join(attempt, name), "utf8"));
  const recorded = read("attempt.json").usage?.outputTokens;
  if (recorded !== TURNS) throw new Error(`Of ${TURNS} replies of one token each, the record holds ${recorded}.`);
  const { direct, proxied } = read("stderr.log");
  const added = median(proxied) - median(direct);
  const ms = (value) => `${value.toFixed(1)} ms`;
  const slow = (times) => ms(times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.95)]);
  print({
    work: "A streamed reply's first byte through the recording proxy, against directly",
    target: `at most ${MAX_ADDED_MS} ms more`,
    met: added <= MAX_ADDED_MS,
    detail: `${ms(added)} more: ${ms(median(proxied))} against ${ms(median(direct))}; 95th percentiles ${slow(proxied)} and ${slow(direct)}`,
  });
  const stored = statSync(join(attempt, "wire.jsonl")).size;
  print({
    work: `The record of ${TURNS} turns, against the last request and reply`,
    target: `at most ${MAX_STORED}×`,
    ratio: stored / model.sizes.at(-1),
    met: stored <= MAX_STORED * model.sizes.at(-1),
    detail: `${count(stored)} bytes against ${count(model.sizes.at(-1))}`,
  });
});

function print(row) {
  console.log(JSON.stringify(row));
}

/** Streams a tool call in answer to each request, at once. `sizes` has the bytes of each request with its reply. */
async function startModel() {
  const sizes = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const turn = request.headers["x-turn"];
    const call = { name: "read", arguments: JSON.stringify({ path: `src/file${turn}.js` }) };
    const delta = {
      role: "assistant",
      tool_calls: [{ index: 0, id: `call_${turn}`, type: "function", function: call }],
    };
    const events = [
      { choices: [{ index: 0, delta }] },
      { choices: [{ index: 0, delta: {}, finish_reason: "tool_calls" }] },
      { choices: [], usage: { prompt_tokens: body.length >> 2, completion_tokens: 1 } },
    ].map((event) => `data: ${JSON.stringify({ id: `reply_${turn}`, model: "bench", ...event })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) response.write(event);
    response.end("data: [DONE]\n\n");
    sizes.push(body.length + events.join("").length);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/v1`, sizes, stop: () => server.close() };
}
