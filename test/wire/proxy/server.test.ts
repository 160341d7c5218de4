import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { request, type ServerResponse } from "node:http";
import { createServer } from "node:https";
import { type AddressInfo, connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Exchange } from "../../../src/wire/exchange.ts";
import { MAX_BODY_BYTES } from "../../../src/wire/proxy/body.ts";
import { openProxy } from "../../../src/wire/proxy/server.ts";
import { send, startUpstream } from "../../support/upstream.ts";

async function start(upstream: string, env: Record<string, string> = {}) {
  const exchanges: Exchange[] = [];
  const proxy = await openProxy({ upstream, env, onCredentials() {}, onExchange: (one) => exchanges.push(one) });
  onTestFinished(proxy.close);
  const recorded = async (count = 1) => {
    await vi.waitFor(() => expect(exchanges).toHaveLength(count), 5000);
    return exchanges;
  };
  return { ...proxy, exchanges, recorded };
}

/** One zstd frame that holds the text as a raw block. */
function packZstd(text: string): Buffer {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x58, 0, 0, 0]);
  header.writeUIntLE(Buffer.byteLength(text) * 8 + 1, 6, 3);
  return Buffer.concat([header, Buffer.from(text)]);
}

test("a request and an error reply pass unchanged, and are recorded without headers or query", async () => {
  const upstream = await startUpstream((response) => response.writeHead(429, { "retry-after": "7" }).end("slow down"));
  const proxy = await start(`${upstream.url}/v1?api-version=3`);
  const reply = await send(`${proxy.address}/chat?alt=sse`, { headers: { authorization: "Bearer dummy" } }, "héllo");
  expect([reply.status, reply.headers["retry-after"], String(reply.body)]).toEqual([429, "7", "slow down"]);
  expect(upstream.requests).toMatchObject([
    {
      url: "/v1/chat?alt=sse&api-version=3",
      headers: { authorization: "Bearer dummy", host: `127.0.0.1:${upstream.port}` },
      body: Buffer.from("héllo"),
    },
  ]);
  expect(await proxy.recorded()).toEqual([
    { method: "POST", path: "/v1/chat", time: expect.any(String), request: "héllo", status: 429, reply: "slow down" },
  ]);
});

test.each([
  ["", "/v1/chat"],
  ["/", "v1/chat"],
  ["/v1", "/chat"],
  ["/v1/", "chat"],
])("the address for a base URL that ends in %j can be joined with %j", async (ending, rest) => {
  const upstream = await startUpstream();
  await send((await start(upstream.url + ending)).address + rest);
  expect(upstream.requests).toMatchObject([{ url: "/v1/chat" }]);
});

test("each event of a stream arrives before the next is sent", async () => {
  let stream: ServerResponse | undefined;
  const upstream = await startUpstream((response) => {
    stream = response;
    response.flushHeaders();
  });
  const proxy = await start(upstream.url);
  const reader = (await fetch(`${proxy.address}/x`)).body?.getReader();
  for (const event of ["data: 1\n\n", "data: 2\n\n"]) {
    stream?.write(event);
    expect(Buffer.from((await reader?.read())?.value ?? []).toString()).toBe(event);
  }
  stream?.end();
  expect(await proxy.recorded()).toMatchObject([{ request: "", reply: "data: 1\n\ndata: 2\n\n", isCut: undefined }]);
});

test.each<[string, (text: string) => Buffer]>([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["deflate", deflateRawSync],
  ["br", brotliCompressSync],
  ["zstd", packZstd],
  ["gzip, br", (text) => brotliCompressSync(gzipSync(text))],
])("%s bodies pass compressed, and are recorded as text", async (encoding, pack) => {
  const headers = { "content-encoding": encoding };
  const upstream = await startUpstream((response) => response.writeHead(200, headers).end(pack("answer")));
  const proxy = await start(upstream.url);
  expect((await send(proxy.address, { headers }, pack("question"))).body).toEqual(pack("answer"));
  expect(upstream.requests[0]?.body).toEqual(pack("question"));
  expect(await proxy.recorded()).toMatchObject([{ request: "question", reply: "answer" }]);
});

test.each([
  ["gzip", () => gzipSync(Buffer.alloc(MAX_BODY_BYTES + 1), { level: 1 }), "it is larger than 64 MB"],
  // Each block after the header stands for 128 KB of one letter.
  ["zstd", () => Buffer.from(`28b52ffd0038${"02001061".repeat(512)}03001061`, "hex"), "it is larger than 64 MB"],
  ["gzip", () => Buffer.from("not gzip"), "incorrect header check"],
  ["lzma", () => Buffer.from("x"), "it is compressed in an unknown way"],
])("a %s request that cannot be read is still forwarded", async (encoding, make, cause) => {
  const upstream = await startUpstream();
  const proxy = await start(upstream.url);
  expect((await send(proxy.address, { headers: { "content-encoding": encoding } }, make())).status).toBe(200);
  const problem = `the request: ${cause}`;
  expect(await proxy.recorded()).toMatchObject([{ request: undefined, status: 200, problem }]);
});

test("nothing but the upstream's base URL is reached", async () => {
  const [upstream, other] = [await startUpstream(), await startUpstream()];
  const [proxy, second] = [await start(`${upstream.url}/v1`), await start(upstream.url)];
  const { token } = proxy;
  const host = `127.0.0.1:${other.port}`;
  const outside = ["", "/v10", "/v1/../admin", "/v1/%2e%2E/admin", "/v1/..%2fadmin", "/v1/..\\admin", "/v1/..;/admin"];
  const paths = [
    ...["/v1/x", `/${second.token}/v1/x`, `/${token}0/v1`, `${other.url}/${token}/v1/x`, `//${host}/${token}/v1`],
    ...[...outside, `@${host}/v1`, `//${host}/v1`].map((rest) => `/${token}${rest}`),
  ];
  for (const path of paths) expect([path, (await send(proxy.address, { path })).status]).toEqual([path, 404]);
  await once(request(proxy.address, { method: "CONNECT", path: host }).end(), "error");
  expect([upstream.requests, proxy.exchanges]).toEqual([[], []]);
  await send(second.address, { path: `/${second.token}//${host}/x`, headers: { host } });
  expect([upstream.requests.length, other.requests]).toEqual([1, []]);
});

test("a redirect stays behind the proxy, and one that leads elsewhere is refused", async () => {
  const other = await startUpstream();
  const upstream = await startUpstream((response, { url }) => {
    const location = { "/v1/old": "/v1/new", "/v1/away": other.url }[url];
    (location ? response.writeHead(307, { location }) : response).end("done");
  });
  const proxy = await start(`${upstream.url}/v1`);
  expect(await (await fetch(`${proxy.address}/old`, { method: "POST", body: "a" })).text()).toBe("done");
  const away = await fetch(`${proxy.address}/away`);
  expect([away.status, await away.text()]).toEqual([502, expect.stringContaining("redirects to an address outside")]);
  expect(other.requests).toEqual([]);
  expect((await proxy.recorded(3)).map(({ status }) => status)).toEqual([307, 200, 307]);
});

test("a WebSocket is refused with 426, and is no exchange", async () => {
  const upstream = await startUpstream();
  const proxy = await start(upstream.url);
  const headers = { connection: "Upgrade", upgrade: "websocket" };
  expect((await send(`${proxy.address}/responses`, { method: "GET", headers }, "")).status).toBe(426);
  expect([upstream.requests, proxy.exchanges]).toEqual([[], []]);
});

test("a dead upstream gives 502, and an exchange with no status", async () => {
  const upstream = await startUpstream();
  upstream.stop();
  const proxy = await start(upstream.url);
  const reply = await send(proxy.address, {}, "question");
  expect([reply.status, String(reply.body)]).toEqual([502, expect.stringContaining("ECONNREFUSED")]);
  expect(await proxy.recorded()).toMatchObject([
    { status: undefined, problem: expect.stringContaining("ECONNREFUSED") },
  ]);
});

test.each(["server", "agent", "proxy"])("a stream that the %s ends is cut for both sides", async (who) => {
  let stream: ServerResponse | undefined;
  const upstream = await startUpstream((response) => {
    stream = response;
    response.write("data: 1\n\n");
  });
  const proxy = await start(upstream.url);
  const [reply] = await once(request(proxy.address, { method: "POST" }).end("question"), "response");
  await once(reply, "data");
  const ended = Promise.all([once(reply, "error"), stream && once(stream, "close")]);
  if (who === "proxy") proxy.close();
  else (who === "server" ? stream : reply.socket).destroy();
  await ended;
  expect(await proxy.recorded()).toMatchObject([{ request: "question", reply: "data: 1\n\n", isCut: true }]);
});

test("HTTPS_PROXY, NO_PROXY and extra certificates are honoured", async () => {
  const dir = mkdtempSync(join(tmpdir(), "certificate-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const make =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=model.test";
  execFileSync("openssl", make.split(" "), { cwd: dir, stdio: "ignore" });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(dir, name)));
  const model = createServer({ key, cert }, (_request, response) => response.end("secure"));
  await once(model.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => model.close().closeAllConnections());
  const gateway = await startUpstream();
  const tunnels: unknown[] = [];
  gateway.server.on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect((model.address() as AddressInfo).port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  const ask = async (url: string, env: Record<string, string>) =>
    String(
      (await send((await start(url, { HTTPS_PROXY: gateway.url, HTTP_PROXY: gateway.url, ...env })).address)).body,
    );
  expect(await ask("https://model.test", { NODE_EXTRA_CA_CERTS: join(dir, "cert") })).toBe("secure");
  expect(await ask("https://model.test", {})).toMatch(/self.signed certificate/);
  const local = await startUpstream((response) => response.end("direct"));
  expect(await ask(local.url, {})).toBe("direct");
  // Another spelling of loopback, which only NO_PROXY keeps from the gateway.
  expect(await ask(`http://0.0.0.0:${local.port}`, { NO_PROXY: "0.0.0.0" })).toBe("direct");
  expect(tunnels).toEqual(["model.test:443", "model.test:443"]);
});
