import type { IncomingMessage, RequestListener } from "node:http";
import { Duplex } from "node:stream";
import type { EncodedRequest } from "../../../trace.ts";
import { run } from "../attribution.ts";
import { type Answer, CLIENT_ADDRESS } from "./framework.ts";

const MAX_BODY_BYTES = 4 * 2 ** 20;
/** A body that is still open after this long, such as a stream of events, is taken as it is. */
const BODY_MS = 1500;
const { setTimeout, clearTimeout } = globalThis;

/** Sends a request through Node's own HTTP server and client, which are joined in memory, so no port is opened. */
export function sendInMemory(listener: RequestListener, request: EncodedRequest): Promise<Answer> {
  const http = process.getBuiltinModule("node:http");
  const [clientEnd, serverEnd] = createSocketPair();
  http.createServer(listener).emit("connection", serverEnd);
  return new Promise((resolve, reject) => {
    const { method, url: path, headers, base64Body } = request;
    // The client's own headers are no events of the application.
    run.loading++;
    try {
      new http.ClientRequest({ method, path, headers: Object.fromEntries(headers), createConnection: () => clientEnd })
        .on("response", (response) => resolve(readAnswer(response)))
        .on("error", reject)
        .end(Buffer.from(base64Body, "base64"));
    } finally {
      run.loading--;
    }
  });
}

async function readAnswer(response: IncomingMessage): Promise<Answer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  const timer = setTimeout(() => response.destroy(), BODY_MS);
  response.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) response.destroy();
  });
  await new Promise((resolve) => response.on("error", () => {}).on("close", resolve));
  clearTimeout(timer);
  const raw = response.rawHeaders;
  const headers = raw.flatMap((name, n): Answer["headers"] => (n % 2 ? [] : [[name.toLowerCase(), raw[n + 1] ?? ""]]));
  return { status: response.statusCode ?? 0, headers, body: Buffer.concat(chunks).toString() };
}

export function createSocketPair(): [Duplex, Duplex] {
  const create = (readOther: () => Duplex): Duplex => {
    const pass = (chunk: Buffer | null, done: () => void): void => {
      setImmediate(() => {
        if (!readOther().destroyed) readOther().push(chunk);
        done();
      });
    };
    const socket = new Duplex({
      read() {},
      write: (chunk, _, done) => pass(chunk, done),
      final: (done) => pass(null, done),
      destroy: (error, done) => pass(null, () => done(error)),
    });
    const ignore = (): Duplex => socket;
    const address = () => ({ address: "127.0.0.1", family: "IPv4", port: 80 });
    const methods = { address, setTimeout: ignore, setNoDelay: ignore, setKeepAlive: ignore };
    return Object.assign(socket, methods, { remoteAddress: CLIENT_ADDRESS });
  };
  const first: Duplex = create(() => second);
  const second: Duplex = create(() => first);
  return [first, second];
}
