import net from "node:net";
import { run } from "../attribution.ts";
import { field } from "../hook.ts";
import { toText } from "../value.ts";
import { replaceMethod } from "./packages.ts";

const STEP_MS = 10_000;
const TICK_MS = 10;
const PENDING_WORK = /^(?:FSReq|ProcessWrap|GetAddrInfo|CloseReq|ConnectWrap|Timeout)/;
const { setTimeout, clearTimeout } = globalThis;

let hasListened = false;
let strayError: unknown;

/** Makes `listen` succeed without a port. */
export function replaceListening(): void {
  replaceMethod(net.Server.prototype, "listen", (self, args) => {
    const server = self as net.Server;
    const callback = args.find((each) => typeof each === "function");
    if (callback) server.once("listening", callback as () => void);
    server.address = () => ({ address: "127.0.0.1", family: "IPv4", port: 80 });
    process.nextTick(() => server.emit("listening"));
    hasListened = true;
    return server;
  });
}

/**
 * Runs one step of an application's start-up, with the work that it leaves running, until a server listens or nothing
 * is pending. A timer may be pending for ever, so `allowMs` bounds the wait. Gives the cause if the step failed.
 */
export async function runStartUp(step: () => unknown, allowMs: () => number): Promise<string | undefined> {
  const { exit } = process;
  hasListened = false;
  strayError = undefined;
  run.onStrayError = (error) => {
    strayError ??= error;
  };
  process.exit = (code) => {
    throw new Error(`it called process.exit(${code ?? ""})`);
  };
  try {
    await withDeadline(step);
    for (let waited = 0; !hasListened && waited < allowMs(); waited += TICK_MS) {
      await new Promise((resolve) => setTimeout(() => setImmediate(resolve), waited && TICK_MS));
      if (!isWorkPending()) break;
    }
    return undefined;
  } catch (error) {
    return describeError(error);
  } finally {
    process.exit = exit;
  }
}

/** The first error that nothing caught during the last step. It need not matter, as when a cache is out of reach. */
export function describeStrayError(): string | undefined {
  return strayError === undefined ? undefined : describeError(strayError);
}

function isWorkPending(): boolean {
  return process.getActiveResourcesInfo().some((name) => PENDING_WORK.test(name));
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
