import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestOptions, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** A server on loopback that keeps what it is sent. It stops with the test. */
export async function startUpstream(
  answer: (response: ServerResponse, received: Received) => unknown = (r) => r.end("{}"),
) {
  const requests: Received[] = [];
  const server = createServer(async (incoming, response) => {
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const received = { url: incoming.url ?? "", headers: incoming.headers, body };
    requests.push(received);
    answer(response, received);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = (): void => server.close().closeAllConnections();
  onTestFinished(stop);
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, requests, server, stop };
}

/** Unlike `fetch`, this sends `options.path` as it is written, and leaves the reply compressed. */
export async function send(url: string, options: RequestOptions = {}, body: string | Buffer = "{}") {
  const [reply] = await once(request(url, { method: "POST", agent: false, ...options }).end(body), "response");
  return {
    status: reply.statusCode as number,
    headers: reply.headers as IncomingHttpHeaders,
    body: await buffer(reply),
  };
}
