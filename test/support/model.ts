import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { type Turn, writeChat, writeMessage, writeResponse } from "./model-replies.ts";
import { anthropic } from "./real-cli/anthropic.ts";
import { openaiResponses } from "./real-cli/responses.ts";
import { jsonReply, type Reply } from "./real-cli/script.ts";

export type Step = Turn | { status: number; message: string; code?: string; headers?: Record<string, string> } | "hang";

export interface Asked {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** Every tool result in the conversation. */
  results: string[];
  at: number;
}

/**
 * A scripted model on loopback, closed when the test ends. The route decides which protocol it
 * speaks. Each request takes the next step, and the last one repeats.
 */
export async function scriptedModel(...steps: (Step | ((asked: Asked) => Step))[]) {
  const requests: Asked[] = [];
  const server = createServer(async (incoming, response) => {
    const [path, body] = [incoming.url ?? "", await text(incoming)];
    const isAnthropic = path.endsWith("/messages");
    const request = anthropic.read(path, body) ?? openaiResponses.read(path, body);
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
      const { status, message, code, headers } = step;
      send(isAnthropic ? anthropic.fail(status, message) : jsonReply(status, { error: { message, code } }), headers);
      return;
    }
    const calls = (step.calls ?? []).map((call, at) => ({ ...call, id: `call_${requests.length}_${at}` }));
    send((isAnthropic ? writeMessage : request ? writeResponse : writeChat)(model, step, calls));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests };
}
