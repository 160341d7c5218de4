import { isUntraced, run, targetContext } from "./attribution.ts";
import { emit, eventsSent, sendDone } from "./events.ts";
import { frames, sendException, sendLines } from "./frame.ts";
import { hook } from "./hook.ts";
import { sendFinalModes } from "./sinks/files.ts";
import { ownValue } from "./value.ts";
import { attributeChanges } from "./watch.ts";

const TICK_MS = 25;
const BUSY_MS = 3000;
const PENDING_WORK = /^(?:FSReq|ProcessWrap|ChildProcess|GetAddrInfo|CloseReq|ConnectWrap)/;
const { setInterval } = globalThis;
const exit = process.exit.bind(process);
const resources = process.getActiveResourcesInfo.bind(process);

export function installEnding(): void {
  process.on("uncaughtException", (error) =>
    run.onStrayError && isUntraced() ? run.onStrayError(error) : exitWithError(error),
  );
  process.on("exit", () => {
    attributeChanges(run.probePath ? "probe" : run.entered ? "target" : "module");
    sendLines();
    sendFinalModes();
    sendDone();
  });
}

/** A call that ends the program with status 0 has returned normally. */
export function hookExit(): void {
  hook(process, "exit", "", ({ args, proceed }) => {
    const status = args.length > 0 ? args[0] : process.exitCode;
    if (Number(status ?? 0) === 0) targetContext.getStore()?.end("return", undefined);
    return proceed();
  });
}

/** An error that nothing caught ends the run, as it would end the program. */
export function exitWithError(error: unknown): void {
  const isSent = frames.lastThrown !== undefined && frames.lastThrown.error === error;
  if (isSent) exit(0);
  const inTarget = targetContext.getStore() !== undefined || (run.entered && isFromTarget(error));
  sendException(error, { inTarget });
  exit(inTarget ? 0 : 1);
}

export function exitUnresolved(reason: string): void {
  emit({ type: "unresolved", reason });
  exit(0);
}

/** Node exits by itself when nothing is pending. If a server or timer remains, exit `quietMs` after the last event. */
export function exitWhenQuiet(quietMs: number): void {
  let [events, quiet, total] = [eventsSent(), 0, 0];
  setInterval(() => {
    total += TICK_MS;
    quiet = events === eventsSent() ? quiet + TICK_MS : 0;
    events = eventsSent();
    if (frames.open > 0) return;
    if ((quiet >= quietMs && !isWorkPending()) || total >= BUSY_MS + quietMs) exit(0);
  }, TICK_MS).unref();
}

/** Whether a file, a process or a connection is still being waited for. */
export function isWorkPending(): boolean {
  return resources().some((name) => PENDING_WORK.test(name));
}

function isFromTarget(error: unknown): boolean {
  return !run.probePath && String(ownValue(error, "stack")).includes(`${run.targetPath}:`);
}
