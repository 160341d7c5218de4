import net from "node:net";
import { isUntraced, run } from "../attribution.ts";
import { isWorkPending } from "../ending.ts";
import { field } from "../hook.ts";
import { toText } from "../value.ts";
import { replaceMethod } from "./packages.ts";

const STEP_MS = 10_000;
const TICK_MS = 10;
const WORK_MS = 2000;
const { setTimeout, clearTimeout } = globalThis;

let hasListened = false;
let strayError: unknown;

/** Makes `listen` succeed without a port, and keeps the work of start-up from ending the process. */
export function containStartUp(): void {
  replaceMethod(net.Server.prototype, "listen", (self, args) => {
    const server = self as net.Server;
    const callback = args.find((each) => typeof each === "function");
    if (callback) server.once("listening", callback as () => void);
    server.address = () => ({ address: "127.0.0.1", family: "IPv4", port: 80 });
    process.nextTick(() => server.emit("listening"));
    hasListened = true;
    return server;
  });
  replaceMethod(process, "exit", (self, args, exit) => {
    if (isUntraced()) throw new Error(`it called process.exit(${args[0] ?? ""})`);
    return Reflect.apply(exit, self, args);
  });
  run.onStrayError = (error) => {
    strayError ??= error;
  };
}

/**
 * Runs one step of an application's start-up, and waits for the work that it leaves running. A timer may be pending for
 * ever, so it is waited for only until a server listens, and for `allowMs` at most. Gives the cause if the step failed.
 */
export async function runStartUp(step: () => unknown, allowMs: () => number): Promise<string | undefined> {
  hasListened = false;
  strayError = undefined;
  try {
    await withDeadline(step);
  } catch (error) {
    return describeError(error);
  }
  for (let waited = 0; waited < WORK_MS; waited += TICK_MS) {
    await new Promise((resolve) => setTimeout(() => setImmediate(resolve), waited && TICK_MS));
    const awaitsTimer = !hasListened && waited < allowMs() && process.getActiveResourcesInfo().includes("Timeout");
    if (!awaitsTimer && !isWorkPending()) break;
  }
  return undefined;
}

/** The first error that nothing caught during the last step. It need not matter, as when a cache is out of reach. */
export function describeStrayError(): string | undefined {
  return strayError === undefined ? undefined : describeError(strayError);
}

async function withDeadline(step: () => unknown): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`it was still starting after ${STEP_MS / 1000} seconds`)), STEP_MS);
  });
  await Promise.race([(async () => step())(), late]).finally(() => clearTimeout(timer));
}

function describeError(error: unknown): string {
  return toText(field(error, "message") ?? error).split("\n", 1)[0] ?? "";
}
