import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Exchange } from "../exchange.ts";
import { openConnection } from "./connection.ts";
import { type Credentials, findCredentials } from "./credentials.ts";
import { forward, refuse } from "./forward.ts";
import { findTarget, parseUpstream } from "./route.ts";

export interface ProxyOptions {
  /** The base URL to forward to. */
  upstream: string;
  /** The variables that name an outgoing proxy and more certificates. */
  env: Record<string, string>;
  /** Called before a request is forwarded, and so before any reply can echo them. */
  onCredentials(credentials: Credentials): void;
  /** Called once for each forwarded request, when it has ended. Its bodies are not masked. */
  onExchange(exchange: Exchange, credentials: Credentials): void;
}

export interface RecordingProxy {
  /** The base URL to use in place of the upstream's. */
  address: string;
  token: string;
  /** Reports the exchanges that are still open as cut, and hangs up. */
  close(): void;
}

/** Listens on loopback, and forwards to one upstream the requests that hold its token. */
export async function openProxy(options: ProxyOptions): Promise<RecordingProxy> {
  const upstream = parseUpstream(options.upstream);
  if (!upstream) throw new Error("the server to record must be given as an http or https URL");
  const route = { upstream, token: randomBytes(16).toString("hex") };
  const connection = openConnection(upstream, options.env);
  const open = new Set<() => void>();
  // With no listener for "connect", Node hangs up on CONNECT. With none for "upgrade", it is an ordinary request.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (request, response) => {
    const target = findTarget(route, request.url ?? "");
    if (!target) return refuse(response, 404, "This is not an address that it forwards.");
    // On this status, and on no other, Codex turns to HTTP without retrying.
    if (/websocket/i.test(request.headers.upgrade ?? "")) return refuse(response, 426, "Use HTTP, not a WebSocket.");
    const credentials = findCredentials(request.headers, target);
    options.onCredentials(credentials);
    const readExchange = forward(request, response, { route, target, connection });
    const finish = (): void => {
      if (open.delete(finish)) options.onExchange(readExchange(), credentials);
    };
    open.add(finish);
    response.on("close", finish);
  });
  options.onCredentials(findCredentials({}, upstream));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  // The path stays, because some clients choose a protocol by it.
  // A URL's `pathname` is "/" with or without a last slash, and a client that joins strings depends on that slash.
  const path = upstream.pathname === "/" && !/^[^?#]*\/(?:[?#]|$)/.test(options.upstream) ? "" : upstream.pathname;
  return {
    address: `http://127.0.0.1:${port}/${route.token}${path}`,
    token: route.token,
    close() {
      for (const finish of open) finish();
      server.close().closeAllConnections();
      void connection.destroy();
    },
  };
}
