import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { scriptedModel } from "../../support/model.ts";
import { REPORT, shopWithModel } from "./attempt.ts";

/** 127.0.0.1, written so that it does not count as a local server, which is never proxied. */
const REMOTE = "[::ffff:7f00:1]";

/** Runs an agent whose environment names a proxy. The proxy tunnels to the scripted model, whatever it is asked for. */
async function runBehindProxy(origin: string, listVariables: (proxy: string) => Record<string, string>) {
  const { baseUrl, requests } = await scriptedModel(REPORT);
  const port = Number(new URL(baseUrl).port);
  const logins: string[] = [];
  const proxy = createServer().on("connect", ({ headers }, socket) => {
    logins.push(atob(headers["proxy-authorization"]?.slice("Basic ".length) ?? ""));
    const model = connect(port, "127.0.0.1").on("error", () => socket.destroy());
    socket.on("error", () => model.destroy()).write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(model).pipe(socket);
  });
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void proxy.close());
  const env = listVariables(`http://me:dummy@127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  const made = shopWithModel({ baseUrl: `${origin}:${port}/v1`, maxRetries: 0 });
  const { stderr, exitCode } = await made.cli(["run", "--sandbox", "none"], { env });
  return { ...made, logins, requests, stderr, exitCode };
}

test("requests go through HTTP_PROXY, with its login", async () => {
  const { logins, score } = await runBehindProxy(`http://${REMOTE}`, (HTTP_PROXY) => ({ HTTP_PROXY }));
  expect(logins).toEqual(["me:dummy"]);
  expect(score("m").findings.matched).toBe(2);
});

test("an https server is reached through https_proxy, and never in plain text", async () => {
  const { logins, requests } = await runBehindProxy(`https://${REMOTE}`, (https_proxy) => ({ https_proxy }));
  expect(logins).toEqual(["me:dummy"]);
  expect(requests).toEqual([]);
});

test.each([
  ["a host in NO_PROXY", REMOTE, `example.com,${REMOTE}`],
  ["a local server", "127.0.0.1", ""],
])("%s is reached directly", async (_, host, NO_PROXY) => {
  const { logins, requests } = await runBehindProxy(`http://${host}`, (HTTP_PROXY) => ({ HTTP_PROXY, NO_PROXY }));
  expect(logins).toEqual([]);
  expect(requests).toHaveLength(1);
});

test("a proxy that is no URL stops the run before any request, and is not printed", async () => {
  const { stderr, requests } = await runBehindProxy(`http://${REMOTE}`, () => ({ HTTP_PROXY: "http://me:dummy@" }));
  expect(stderr).toContain("HTTP_PROXY is not a URL");
  expect(stderr).not.toContain("dummy");
  expect(requests).toEqual([]);
});
