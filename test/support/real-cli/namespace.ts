import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Server } from "node:http";
import type { Server as Listener } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished, type TestContext } from "vitest";
import { need, needProgram } from "../needs.ts";

/** Every namespace has a loopback of its own, so one port serves all tests. */
const PORT = 8099;
export const MODEL_URL = `http://127.0.0.1:${PORT}`;

export interface Finished {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

export function needNamespace(context: TestContext): void {
  needProgram(context, "unshare");
  const works = spawnSync("unshare", [...unshareArguments(), "true"]).status === 0;
  need(context, works, "a network namespace: Linux with iproute2, as root or with user namespaces allowed");
}

/** Runs a command in a network whose only address is loopback, and whose only listener is `server`, at MODEL_URL. */
export async function runOffline(
  server: Server,
  command: string[],
  options: { cwd: string; env: Record<string, string> },
): Promise<Finished> {
  const inside = [process.execPath, join(import.meta.dirname, "inside.mjs"), String(PORT), ...command];
  const child = spawn("unshare", [...unshareArguments(), ...inside], {
    ...options,
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  onTestFinished(() => void child.kill());
  // A socket stays in the namespace where it was opened, whichever process holds it.
  child.once("message", (_, listener) => server.listen(listener as Listener, () => child.send("go")));
  try {
    const [[exitCode], stdout = "", stderr = ""] = await Promise.all([
      once(child, "exit"),
      child.stdout ? text(child.stdout) : undefined,
      child.stderr ? text(child.stderr) : undefined,
    ]);
    return { exitCode, stdout, stderr };
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

/** A user is root only to bring loopback up, then themselves again, so that the product does not take them for root. */
function unshareArguments(): string[] {
  const setUp = ["--net", "sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  return uid === 0 ? setUp : ["--map-root-user", ...setUp, "unshare", `--map-user=${uid}`, `--map-group=${gid}`];
}
