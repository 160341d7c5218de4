import { AsyncLocalStorage } from "node:async_hooks";
import { fileURLToPath } from "node:url";
import type { Attribution } from "./events.ts";

/** Follows one outermost call of the target across `await` and callbacks. */
export const targetContext = new AsyncLocalStorage<{ ended: boolean } | undefined>();

export const run = {
  root: "",
  targetPath: "",
  lines: [0, 0] as [number, number],
  probePath: "",
  probeSource: "",
  /** Files that the probe wrote. Code in them counts as the probe's. */
  probeFiles: new Set<string>(),
  /** The target has been called. */
  entered: false,
  /** A data probe's objects are being built. A call of the target that this makes is not recorded. */
  building: false,
  /** Above zero while a module loads. */
  loading: 0,
};

export interface Site {
  path: string;
  line: number;
}

const TRACER = fileURLToPath(new URL(".", import.meta.url));
const NativeError = Error;
const { captureStackTrace } = Error;

/** Innermost first. Frames that merely await this one are not its callers, and the tracer's own are left out. */
export function readStack(): Site[] {
  const { prepareStackTrace, stackTraceLimit } = NativeError;
  const holder: { stack: NodeJS.CallSite[] } = Object.create(null);
  const sites: Site[] = [];
  try {
    NativeError.prepareStackTrace = (_, frames) => frames;
    NativeError.stackTraceLimit = 100;
    captureStackTrace(holder);
    for (const frame of holder.stack) {
      const name = frame.getFileName();
      if (!name || frame.isAsync()) continue;
      const path = name.startsWith("file:") ? fileURLToPath(name) : name;
      if (!path.startsWith(TRACER)) sites.push({ path, line: frame.getLineNumber() ?? 0 });
    }
  } finally {
    NativeError.prepareStackTrace = prepareStackTrace;
    NativeError.stackTraceLimit = stackTraceLimit;
  }
  return sites;
}

/** Whether the target or the probe caused an event: whichever is nearer on the stack, or else the async context. */
export function attribute(sites: Site[] = readStack()): Attribution {
  let at: string | undefined;
  for (const { path, line } of sites) {
    if (path === run.probePath || run.probeFiles.has(path)) return { inTarget: false, at: at ?? `probe:${line}` };
    if (!path.startsWith(`${run.root}/`) || path.includes("/node_modules/", run.root.length)) continue;
    at ??= `${path.slice(run.root.length + 1)}:${line}`;
    const inSpan = path === run.targetPath && line >= run.lines[0] && line <= run.lines[1];
    if (inSpan && run.entered) return { inTarget: true, at };
  }
  return { inTarget: targetContext.getStore() !== undefined, at };
}
