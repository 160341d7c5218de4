import { expect, test } from "vitest";
import { findHostProblem, listLoopbackPorts } from "../../src/sandbox/hosts.ts";
import { pathWithOnly } from "../support/project.ts";
import { isLinux, needSandbox } from "../support/sandboxes.ts";
import { shop } from "../support/shop.ts";

function withHosts(hosts: string[]) {
  return shop({}, { "overclaim.config.json": JSON.stringify({ agents: { bot: { command: ["git"], hosts } } }) });
}

test.for(["none", "bwrap"])("--sandbox %s refuses an agent with hosts", async (mode) => {
  expect(await withHosts([]).cli(["run", "--sandbox", mode])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`agent "bot" has "hosts", so its network must be limited, but --sandbox ${mode}`),
  });
});

test.runIf(isLinux)("auto refuses an agent with hosts where socat is missing", async (context) => {
  needSandbox(context);
  const PATH = pathWithOnly("git", "cp", "bwrap", "env", "which");
  expect(await withHosts([]).cli(["run"], { env: { PATH } })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/must be limited, but srt cannot start here.*socat not installed/),
  });
});

test("a URL in hosts is refused", async () => {
  expect(await withHosts(["https://api.example.com/v1"]).cli(["run"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('agent "bot": "https://api.example.com/v1" in "hosts" is not a host.'),
  });
});

test("a host is a name, a wildcard or an address, and this machine needs a port", () => {
  const good = ["api.example.com", "*.example.com", "example.com:443", "192.0.2.1", "[2001:db8::1]:80", "localhost:80"];
  const bad = ["", "*", "a b", "example.com/v1", "example.com:0", "example.com:65536", "localhost", "127.0.0.1"];
  expect([...good, ...bad].filter(findHostProblem)).toEqual(bad);
  expect(listLoopbackPorts([...good, "127.0.0.1:80", "127.0.0.1:81"])).toEqual([80, 81]);
});
