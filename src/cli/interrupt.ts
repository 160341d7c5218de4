import { setMaxListeners } from "node:events";

export const INTERRUPTED = 130;

/** Aborts on Ctrl-C, a closed terminal or a supervisor's TERM, so that processes are ended and folders removed. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  // A repeat is ignored: npm passes on the terminal's own signal, and stopping takes seconds at most.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => controller.abort());
  return controller.signal;
}
