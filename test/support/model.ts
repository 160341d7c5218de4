import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { anthropic } from "./real-cli/anthropic.ts";
import { type Answer, jsonReply, type Reply, TOKENS } from "./real-cli/script.ts";

/** A call's `input` that is a string is sent as it is, valid JSON or not. */
export type Step =
  | (Answer & { finish?: string | null; inputTokens?: number })
  | { status: number; message: string; headers?: Record<string, string> }
  | "hang";

export interface Asked {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** Every tool result in the conversation. */
  results: string[];
  at: number;
}

/**
 * A scripted model on loopback, closed when the test ends. The route decides whether it speaks Anthropic's protocol or
 * OpenAI's. Each request takes the next step, and the last one repeats.
 */
export async function scriptedModel(...steps: (Step | ((asked: Asked) => Step))[]) {
  const requests: Asked[] = [];
  const server = createServer(async (incoming, response) => {
    const [path, body] = [incoming.url ?? "", await text(incoming)];
    const request = anthropic.read(path, body);
    const { model, messages } = JSON.parse(body) as { model: string; messages: { role: string; content: string }[] };
    const results =
      request?.results.map((result) => result.text) ??
      messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    const asked = { path, headers: incoming.headers, body, results, at: Date.now() };
    const next = steps[Math.min(requests.push(asked), steps.length) - 1] ?? { text: "OK" };
    const step = typeof next === "function" ? next(asked) : next;
    if (step === "hang") return;
    const send = (reply: Reply, headers = {}) =>
      response.writeHead(reply.status, { "content-type": reply.type, ...headers }).end(reply.body);
    if ("status" in step) {
      const { status, message, headers } = step;
      send(request ? anthropic.fail(status, message) : jsonReply(status, { error: { message } }), headers);
      return;
    }
    const calls = (step.calls ?? []).map((call, at) => ({ ...call, id: `call_${requests.length}_${at}` }));
    send(request ? anthropic.answer(request, step.text, calls) : chatReply(model, step, calls));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests };
}

function chatReply(
  model: string,
  { text: content, finish, inputTokens }: Exclude<Step, string | { status: number }>,
  calls: { id: string; name: string; input: unknown }[],
): Reply {
  const tool_calls = calls.map(({ id, name, input }, index) => ({
    index,
    id,
    type: "function",
    function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
  }));
  const usage = {
    prompt_tokens: inputTokens ?? TOKENS.fresh + TOKENS.cached,
    completion_tokens: TOKENS.output,
    prompt_tokens_details: { cached_tokens: TOKENS.cached },
  };
  const finish_reason = finish === undefined ? (calls.length > 0 ? "tool_calls" : "stop") : finish;
  const chunks = [
    { model, choices: [{ index: 0, delta: { role: "assistant", content, tool_calls } }] },
    { model, choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ];
  const body = `${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`;
  return { status: 200, type: "text/event-stream", body };
}
