// The agent of proxy.mjs. It sends each turn directly and through the proxy, and prints the waits on stderr.
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { REPORT } from "./project.mjs";

/** The time that a quick tool takes between a reply and the next request. */
const PAUSE_MS = 20;

const [directUrl, turns] = process.argv.slice(2);
const tools = [{ type: "function", function: { name: "read", parameters: { type: "object" } } }];
const messages = [{ role: "user", content: "Review every file under src/." }];
const waits = { direct: [], proxied: [] };
for (let turn = 0; turn < Number(turns); turn++) {
  const body = Buffer.from(JSON.stringify({ model: "bench", stream: true, tools, messages }));
  await ask(directUrl, body, turn, waits.direct);
  const { index: _index, ...call } = await ask(process.env.MODEL_URL, body, turn, waits.proxied);
  const lines = Array.from({ length: 50 }, (_, line) => `export const value_${turn}_${line} = ${turn * line};`);
  messages.push({ role: "assistant", content: null, tool_calls: [call] });
  messages.push({ role: "tool", tool_call_id: call.id, content: lines.join("\n") });
}
console.error(JSON.stringify(waits));
console.log(REPORT);

/** Gives the reply's tool call, and adds the milliseconds until its first byte to `times`. */
async function ask(base, body, turn, times) {
  await sleep(PAUSE_MS);
  const headers = { authorization: "Bearer dummy-key-for-the-bench", "x-turn": turn };
  const started = performance.now();
  const [reply] = await once(request(`${base}/chat/completions`, { method: "POST", headers }).end(body), "response");
  let stream = "";
  for await (const chunk of reply) {
    if (stream === "") times.push(performance.now() - started);
    stream += chunk;
  }
  return JSON.parse(stream.slice("data: ".length, stream.indexOf("\n"))).choices[0].delta.tool_calls[0];
}
