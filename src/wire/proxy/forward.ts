import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { unescape as decodePercents } from "node:querystring";
import { PassThrough } from "node:stream";
import type { Dispatcher } from "undici";
import { messageOf } from "../../input/error.ts";
import type { Exchange } from "../exchange.ts";
import { type BodyCopy, openBodyCopy } from "./body.ts";
import { findLocalPath, type Route } from "./route.ts";

/** These describe one connection, and are not passed on. */
const HOP_HEADERS =
  /^(?:connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|http2-settings|host|expect)$/;

/**
 * Passes a request to `target`, and its reply back, each chunk as it arrives. Returns a function that gives the exchange
 * as far as it has come.
 */
export function forward(
  request: IncomingMessage,
  response: ServerResponse,
  { route, target, connection }: { route: Route; target: URL; connection: Dispatcher },
): () => Exchange {
  const start = { method: request.method ?? "GET", path: target.pathname, time: new Date().toISOString() };
  const sent = openBodyCopy(request.headers["content-encoding"]);
  let answer: { status: number; body: BodyCopy } | undefined;
  let isOver = false;
  let failure: string | undefined;
  const hangUp = new AbortController();
  response.on("close", () => isOver || hangUp.abort());

  async function relay(): Promise<void> {
    const hasBody = "content-length" in request.headers || "transfer-encoding" in request.headers;
    request.on("data", sent.push);
    const { statusCode, headers, body } = await connection.request({
      origin: target.origin,
      path: target.pathname + target.search,
      method: start.method as Dispatcher.HttpMethod,
      headers: { ...buildLogin(route.upstream), ...dropHopHeaders(request.headers) },
      // undici destroys the stream that it is given on an error, and the agent must still get its answer.
      body: hasBody ? request.pipe(new PassThrough()) : null,
      signal: hangUp.signal,
    });
    const copy = openBodyCopy(headers["content-encoding"]);
    answer = { status: statusCode, body: copy };
    body.on("error", () => response.destroy());
    if (statusCode >= 300 && statusCode < 400 && headers.location !== undefined) {
      // An agent that followed a redirect elsewhere would talk to its model unrecorded.
      const path = findLocalPath(route, String(headers.location), target);
      if (path === undefined) {
        body.resume();
        throw new Error("it redirects to an address outside its base URL. Record that address instead");
      }
      headers.location = `http://127.0.0.1:${request.socket.localPort}${path}`;
    }
    response.writeHead(statusCode, dropHopHeaders(headers)).flushHeaders();
    body.on("end", () => {
      isOver = true;
    });
    body.pipe(response);
    body.on("data", copy.push);
  }

  relay().catch((error) => {
    isOver = !hangUp.signal.aborted;
    request.unpipe().resume();
    if (isOver) failure = messageOf(error) || error.code;
    refuse(response, 502, `The request to ${target.origin} failed: ${failure}.`);
  });

  return () => {
    const asked = request.complete ? sent.read() : { problem: "it did not arrive whole" };
    const replied = answer?.body.read();
    const problem = [
      failure,
      asked.problem && `the request: ${asked.problem}`,
      replied?.problem && `the reply: ${replied.problem}`,
    ].find(Boolean);
    const isCut = isOver ? undefined : true;
    return { ...start, request: asked.text, status: answer?.status, reply: replied?.text, isCut, problem };
  };
}

/** Answers in the shape that the vendors' clients show to their users. */
export function refuse(response: ServerResponse, status: number, reason: string): void {
  if (response.headersSent) return void response.destroy();
  const error = { type: "proxy_error", message: `overclaim's recording proxy: ${reason}` };
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error }));
}

function dropHopHeaders(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name)));
}

function buildLogin({ username, password }: URL): IncomingHttpHeaders {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(decodePercents(`${username}:${password}`)).toString("base64")}` };
}
