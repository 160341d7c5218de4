import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { openSink, type SinkOptions } from "../../src/run/local/sink.ts";
import { need } from "../support/needs.ts";
import { scratch } from "../support/project.ts";
import { send, startUpstream } from "../support/upstream.ts";

const SECRET = "sk-test-0123456789";

function open(more: Partial<SinkOptions> = {}) {
  const [dir, workspace, controller] = [
    scratch(),
    scratch({ "a.txt": `key ${SECRET}.`, empty: "" }),
    new AbortController(),
  ];
  const [onOverflow, onWriteError] = [vi.fn(() => controller.abort()), vi.fn((_: Error) => controller.abort())];
  const { signal } = controller;
  const sink = openSink({ dir, workspace, secrets: [SECRET], signal, onOverflow, onWriteError, ...more });
  const sh = (script: string) => sink.exec({ command: ["sh", "-c", script], env: { PATH: process.env.PATH ?? "" } });
  const read = (name: string) => readFileSync(join(dir, name), "utf8");
  return { sink, dir, workspace, onOverflow, onWriteError, sh, read };
}

test("a silent program leaves both logs, empty", async () => {
  const { sh, read } = open();
  await sh("true");
  expect([read("stdout.log"), read("stderr.log")]).toEqual(["", ""]);
});

test("masks a secret that arrives in two halves, on disk and in the account of the exit", async () => {
  const { sh, read } = open();
  const exit = await sh(`printf sk-test-; sleep 0.1; printf '0123456789 sk-'; seq 50 >&2; echo ${SECRET} >&2; exit 1`);
  expect(read("stdout.log")).toBe("[secret] sk-");
  expect(read("stderr.log")).toMatch(/^1\n.*50\n\[secret]\n$/s);
  expect(exit.stderr).toBe("42\n43\n44\n45\n46\n47\n48\n49\n50\n[secret]");
});

test("output is on disk at once, and nothing is added after the close", () => {
  const { sink, read } = open();
  sink.write("deep/log", "one\n");
  expect(read("deep/log")).toBe("one\n");
  sink.close();
  sink.write("deep/log", "two\n");
  expect(read("deep/log")).toBe("one\n");
});

test.for(["../x", "a/../../x", "/x", "", "attempt.json", "./Score.JSON", "prompt.md", "written/a", "a/../tries/1"])(
  "refuses the name %j",
  (name) => {
    expect(() => open().sink.write(name, "x")).toThrow("cannot name raw output");
  },
);

test("keeps regular files, masked, and nothing else", () => {
  const { sink, dir, workspace, read, onWriteError } = open();
  symlinkSync("a.txt", join(workspace, "link"));
  execFileSync("mkfifo", [join(workspace, "pipe")]);
  for (const name of ["a.txt", "empty", "link", "pipe", "missing"]) sink.keep(name, join(workspace, name));
  sink.keep("folder", workspace);
  expect(readdirSync(dir).sort()).toEqual(["a.txt", "empty"]);
  expect(read("a.txt")).toBe("key [secret].");
  expect(onWriteError).not.toHaveBeenCalled();
});

test("the limit counts all files together, and is reported once", async () => {
  const { sink, sh, read, onOverflow } = open({ maxBytes: 1000 });
  sink.write("first", "x".repeat(400));
  await sh("head -c 300000 /dev/zero; sleep 60");
  sink.write("first", "more");
  expect([read("first").length, read("stdout.log").length]).toEqual([400, 600]);
  expect(onOverflow).toHaveBeenCalledOnce();
});

test("a full disk is reported once and throws nothing", async (context) => {
  need(context, existsSync("/dev/full"), "/dev/full");
  const { sh, dir, onWriteError } = open();
  symlinkSync("/dev/full", join(dir, "stdout.log"));
  expect((await sh("echo a; echo b; sleep 60")).code).toBeNull();
  expect(onWriteError.mock.calls).toEqual([[expect.objectContaining({ code: "ENOSPC" })]]);
});

test("an exchange that is open when the sink closes is stored, masked, and the proxy is gone", async () => {
  const upstream = await startUpstream((response, { headers }) =>
    response.writeHead(400).write(`no ${headers["x-gate"]} or ${headers.cookie}`),
  );
  const { sink, read } = open();
  const address = await sink.record(upstream.url);
  const headers = { "x-gate": "hush-unnamed", cookie: "a=1; b=hush-cookie" };
  const body = JSON.stringify({ messages: [{ role: "user", content: `my key is ${SECRET}` }] });
  await (await fetch(`${address}/chat/completions`, { method: "POST", headers, body })).body?.getReader().read();
  sink.close();
  expect(read("wire.jsonl")).toContain("no [secret] or a=1; b=[secret]");
  expect(read("wire.jsonl")).not.toContain(SECRET);
  await expect(send(address)).rejects.toThrow("ECONNREFUSED");
});

test("no file of an adapter's is stored as wire.jsonl", async () => {
  const { sink, dir, workspace } = open();
  sink.write("./wire.jsonl", "a");
  sink.keep("sessions/WIRE.jsonl", join(workspace, "a.txt"));
  await sink.exec({ command: ["/bin/echo"], env: {}, stdout: "x/../wire.jsonl" });
  expect(() => sink.write("wire.jsonl/a", "a")).toThrow("belongs to the store");
  const stored = readdirSync(dir, { recursive: true }).filter((name) => /wire/i.test(String(name)));
  expect([stored.sort(), sink.hasWireLog()]).toEqual([["agent-wire.jsonl", "sessions/agent-WIRE.jsonl"], false]);
});
