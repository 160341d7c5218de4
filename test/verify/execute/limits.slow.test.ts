import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Trace } from "../../../src/verify/trace.ts";
import { traceOf } from "../../support/probe.ts";
import { countWithArgument } from "../../support/processes.ts";
import { scratch } from "../../support/project.ts";

const PYTHON = `import os, signal, socket, subprocess, sys, time
def loop():
    while True: pass
def spawn(count, seconds):
    return len([subprocess.Popen(["sleep", seconds]) for _ in range(count)])
def allocate(megabytes):
    return len([b"x" * 2**20 for _ in range(megabytes)])
def hoard(megabytes):
    return len([[0.5] * 2**17 for _ in range(megabytes)])
def spread(count, megabytes):
    code = "import time; held = b'x' * (%d << 20); time.sleep(10)" % megabytes
    for child in [subprocess.Popen([sys.executable, "-c", code]) for _ in range(count)]: child.wait()
def fill(folder, megabytes):
    for index in range(megabytes):
        with open("%s/part%d" % (folder, index), "wb") as file: file.write(b"x" * 2**20)
    return megabytes
def connect(port):
    socket.create_connection(("127.0.0.1", port), 5).close()
    return "connected"
def read(path):
    return open(path).read()
def write(path):
    with open(path, "w") as file: file.write("changed")
def variables():
    return dict(os.environ)
def crash():
    os.kill(os.getpid(), signal.SIGSEGV)
`;

const NODE = `import * as children from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
export function loop() { for (;;); }
export async function spawn(count, seconds) {
  for (let n = 0; n < count; n++) await once(children.spawn("sleep", [seconds], { stdio: "ignore" }).on("spawn", function () { this.unref(); }), "spawn");
  return count;
}
export function allocate(megabytes) { return Array.from({ length: megabytes }, () => Buffer.alloc(2 ** 20, 1)).length; }
export function hoard(megabytes) { return Array.from({ length: megabytes * 4 }, () => Array(2 ** 15).fill(0.5)).length; }
export async function spread(count, megabytes) {
  const code = "globalThis.held = Buffer.alloc(" + megabytes + " << 20, 1); setTimeout(() => {}, 10000)";
  await Promise.all(Array.from({ length: count }, () => once(children.spawn(process.execPath, ["-e", code]), "exit")));
}
export function fill(folder, megabytes) {
  const part = Buffer.alloc(2 ** 20, 1);
  for (let n = 0; n < megabytes; n++) fs.writeFileSync(folder + "/part" + n, part);
  return megabytes;
}
export async function connect(port) { await once(net.connect(port, "127.0.0.1").end(), "connect"); return "connected"; }
export function read(path) { return fs.readFileSync(path, "utf8"); }
export function write(path) { fs.writeFileSync(path, "changed"); }
export function variables() { return { ...process.env }; }
export function crash() { process.kill(process.pid, "SIGSEGV"); }
`;

const padding = Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`data/${n}.txt`, "x"]));
const returned = (trace: Trace) => trace.events.find((event) => event.type === "return")?.value;

describe.for([
  ["Python", "app.py", { "app.py": PYTHON }],
  ["Node", "app.mjs", { "app.mjs": NODE }],
  ["Python in a tree large enough for an overlay", "app.py", { "app.py": PYTHON, ...padding }],
] as const)("%s", ([, file, files]) => {
  const call = (name: string, ...args: unknown[]) => ({ target: `${file}::${name}`, args });
  const unique = () => `30.${Number.parseInt(randomUUID().slice(0, 8), 16)}`;

  test("an endless loop is stopped", async (context) => {
    const trace = await traceOf(context, files, call("loop"), { timeoutSeconds: 4 });
    expect(trace.ending).toMatchObject({ by: "time", inTarget: true });
  });

  test("120 processes are stopped, 20 are not, and none is left", async (context) => {
    const seconds = unique();
    const over = await traceOf(context, files, call("spawn", 120, seconds));
    expect([over.ending.by, over.ending.inTarget, returned(over)]).toEqual(["processes", true, undefined]);
    expect(returned(await traceOf(context, files, call("spawn", 20, seconds)))).toBe(20);
    await expect.poll(() => countWithArgument(seconds), { timeout: 10_000 }).toBe(0);
  });

  test("700 MB of memory is stopped, and 100 MB is not", async (context) => {
    const over = await traceOf(context, files, call("allocate", 700));
    expect([over.ending.by, over.ending.inTarget, returned(over)]).toEqual(["memory", true, undefined]);
    expect(returned(await traceOf(context, files, call("allocate", 100)))).toBe(100);
  });

  test("700 MB on the interpreter's own heap is stopped", async (context) => {
    expect((await traceOf(context, files, call("hoard", 700))).ending).toMatchObject({ by: "memory", inTarget: true });
  });

  test("memory spread over processes is stopped", async (context) => {
    expect((await traceOf(context, files, call("spread", 3, 220))).ending).toMatchObject({
      by: "memory",
      inTarget: true,
    });
  });

  test.for([".", "..", "/tmp"])("160 MB of files in %s are stopped", async (folder, context) => {
    const over = await traceOf(context, files, call("fill", folder, 160));
    expect([over.ending.by, over.ending.inTarget, returned(over)]).toEqual(["disk", true, undefined]);
  });

  test("60 MB of files fit", async (context) => {
    expect(returned(await traceOf(context, files, call("fill", ".", 60)))).toBe(60);
  });

  test("a server on the machine's loopback is out of reach", async (context) => {
    let connections = 0;
    const server = createServer((socket) => {
      connections++;
      socket.destroy();
    });
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => void server.close());
    const trace = await traceOf(context, files, call("connect", (server.address() as AddressInfo).port));
    expect(trace.events).toContainEqual(expect.objectContaining({ type: "exception", inTarget: true }));
    expect(connections).toBe(0);
  });

  test("the user's files and variables are out of reach", async (context) => {
    const home = scratch({ "notes.txt": "private-words" });
    const root = scratch({ ...files, "unlisted.txt": "private-words" });
    vi.stubEnv("USER_SETTING", "private-words");
    onTestFinished(() => void vi.unstubAllEnvs());
    const reads = [join(home, "notes.txt"), join(root, "unlisted.txt")].map((path) => call("read", path));
    const writes = [join(home, "new.txt"), join(root, file)].map((path) => call("write", path));
    for (const probe of [...reads, ...writes, call("variables")]) {
      const trace = await traceOf(context, files, probe, { root });
      expect(trace.events).toContainEqual(expect.objectContaining({ type: "call" }));
      expect(JSON.stringify(trace)).not.toContain("private-words");
    }
    expect(existsSync(join(home, "new.txt"))).toBe(false);
    expect(readFileSync(join(root, file), "utf8")).not.toBe("changed");
  });

  test("a death by signal is told from an exit", async (context) => {
    const trace = await traceOf(context, files, call("crash"));
    expect(trace.ending).toEqual({ by: "signal", code: null, signal: "SIGSEGV", inTarget: true });
  });

  test("with no sandbox, time and memory still hold", async (context) => {
    const sandbox = "none";
    expect((await traceOf(context, files, call("loop"), { sandbox, timeoutSeconds: 3 })).ending.by).toBe("time");
    expect((await traceOf(context, files, call("allocate", 700), { sandbox })).ending.by).toBe("memory");
  });
});
