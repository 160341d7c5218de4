import dns from "node:dns";
import type { IncomingMessage, ServerResponse } from "node:http";
import net from "node:net";
import type { Duplex } from "node:stream";
import type { TracerInput } from "../../../trace.ts";
import { createSocketPair } from "../apps/memory-http.ts";
import { attribute, readStack, run } from "../attribution.ts";
import { type Callable, field } from "../hook.ts";

const http = process.getBuiltinModule("node:http");
const https = process.getBuiltinModule("node:https");

const PUBLIC_ADDRESS = "93.184.216.34";
const PRIVATE_ADDRESS = "10.255.255.1";
const BODY = '{"id":1,"name":"sample"}';
const HEADERS = { "content-type": "application/json", "content-length": `${BODY.length}`, connection: "close" };

/**
 * Answers the target's HTTP requests and name lookups in-process, so that code which needs them can return. It must be
 * installed before the hooks that record these calls.
 */
export function answerNetwork({ canary, isSandboxed }: TracerInput): void {
  answer(globalThis, "fetch", ([input, init]) =>
    /^\s*(?:data|blob):/i.test(String(field(input, "url") ?? input)) ? undefined : answerFetch(input, init),
  );
  for (const { Agent } of [http, https]) {
    answer(Agent.prototype, "createConnection", ([options]) =>
      field(options, "socketPath") ? undefined : connectInMemory(options),
    );
  }
  // With a network, a child process or native code could really connect to the address in an answer.
  if (!isSandboxed) return;
  for (const owner of [dns, dns.Resolver.prototype, dns.promises, dns.promises.Resolver.prototype]) {
    for (const name of ["lookup", "resolve", "resolve4", "resolve6"]) {
      answer(owner, name, (args) => answerLookup(name, args, canary));
    }
  }
}

/**
 * The real function runs if `reply` gives undefined, or if the call is not the target's. A module that polls a service
 * while it loads would never finish loading if it got answers.
 */
function answer(owner: object, key: string, reply: (args: unknown[]) => unknown): void {
  const original: Callable | undefined = Reflect.get(owner, key);
  if (!original) return;
  const traps: ProxyHandler<Callable> = Object.create(null);
  traps.apply = (_, self, args) =>
    (run.loading === 0 && attribute().inTarget ? reply(args) : undefined) ?? Reflect.apply(original, self, args);
  Reflect.set(owner, key, new Proxy(original, traps));
}

async function answerFetch(input: unknown, init: unknown): Promise<Response> {
  const { url, method, signal } = new Request(input as string, init as RequestInit);
  signal.throwIfAborted();
  if (!/^https?:/.test(url)) throw new TypeError("fetch failed");
  const response = runUntraced(() => new Response(method === "HEAD" ? null : BODY, { headers: HEADERS }));
  // Timers must get their turn in a loop of requests.
  await new Promise((resolve) => setImmediate(resolve));
  return Object.defineProperty(response, "url", Object.setPrototypeOf({ value: url }, null));
}

/** A `lookup` of the caller's own may still refuse the host. */
function connectInMemory(options: unknown): Duplex {
  const [clientEnd, serverEnd] = createSocketPair();
  const serve = (error?: Error | null) =>
    error ? clientEnd.destroy(error) : http.createServer(sendReply).emit("connection", serverEnd);
  const [host, lookup] = [String(field(options, "host")), field(options, "lookup")];
  if (typeof lookup !== "function" || net.isIP(host)) serve();
  else lookup(host, { all: true }, (error: Error | null) => setImmediate(serve, error));
  return clientEnd;
}

function sendReply(request: IncomingMessage, response: ServerResponse): void {
  request.resume().on("end", () => runUntraced(() => response.writeHead(200, HEADERS).end(BODY)));
}

/** The reply's headers are no events of the target. */
function runUntraced<Result>(work: () => Result): Result {
  run.loading++;
  try {
    return work();
  } finally {
    run.loading--;
  }
}

function answerLookup(name: string, args: unknown[], canary: string): unknown {
  const [host, options] = args;
  const isForSocket = /^node:(?:net|(?:internal\/)?dgram)$/.test(readStack()[0]?.path ?? "");
  if (typeof host !== "string" || isForSocket || !needsNameServer(host)) return undefined;
  if (name === "resolve" && typeof options === "string" && options !== "A") return undefined;
  const address = host.toLowerCase().includes(canary) ? PRIVATE_ADDRESS : PUBLIC_ADDRESS;
  const found = { address, family: 4 };
  const records = name === "resolve6" ? [] : [field(options, "ttl") ? { address, ttl: 60 } : address];
  const list = name !== "lookup" ? records : field(options, "all") ? [found] : undefined;
  const callback = args.at(-1);
  if (typeof callback !== "function") return Promise.resolve(list ?? found);
  return setImmediate(() => (list ? callback(null, list) : callback(null, address, 4)));
}

/** The URL parser writes every spelling of an IPv4 address, such as `0x7f.1`, in the usual one. */
function needsNameServer(host: string): boolean {
  if (/[:/]/.test(host) || !URL.canParse(`http://${host}`)) return false;
  const { hostname } = new URL(`http://${host}`);
  return !net.isIP(hostname) && !/(?:^|\.)localhost\.?$/.test(hostname);
}
