import { AsyncLocalStorage } from "node:async_hooks";
import { fileURLToPath } from "node:url";
import { isSourceUnder } from "../../project/node/resolve.ts";
import { doesFrameworkWork } from "./apps/own-work.ts";
import type { Attribution } from "./events.ts";

/** One outermost call of the target. */
export type Call = { ended: boolean; end(outcome: "return" | "throw", value: unknown): void };

/** Follows a call across `await` and callbacks. */
export const targetContext = new AsyncLocalStorage<Call | undefined>();

/** Follows the serving of a request, and so tells it from the work that start-up left running. */
export const requestContext = new AsyncLocalStorage<true>();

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
  /** An application has been sent the probe's request. */
  isServing: false,
  /** Set while an application runs. It is given each uncaught error that no request caused. */
  onStrayError: undefined as ((error: unknown) => void) | undefined,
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
  if (run.isServing) return attributeToRequest(sites);
  let at: string | undefined;
  for (const { path, line } of sites) {
    if (path === run.probePath || run.probeFiles.has(path)) return { inTarget: false, at: at ?? `probe:${line}` };
    if (!isProjectFile(path)) continue;
    at ??= `${path.slice(run.root.length + 1)}:${line}`;
    const inSpan = path === run.targetPath && line >= run.lines[0] && line <= run.lines[1];
    if (inSpan && run.entered) return { inTarget: true, at };
  }
  return { inTarget: targetContext.getStore() !== undefined, at };
}

export function isProjectFile(path: string): boolean {
  return isSourceUnder(run.root, path);
}

/** Whether what runs now is no part of the probe: a module that loads, or an application's work in the background. */
export function isUntraced(): boolean {
  return run.loading > 0 || (run.isServing && !requestContext.getStore());
}

/**
 * Whichever is nearer on the stack caused it, the project or the framework. With neither, a library is finishing what
 * it was asked for, such as a query or the sending of a file.
 */
function attributeToRequest(sites: Site[]): Attribution {
  const own = sites.find(({ path }) => isProjectFile(path));
  const nearest = sites.find((site) => site === own || doesFrameworkWork(site.path));
  const at = own && `${own.path.slice(run.root.length + 1)}:${own.line}`;
  return { inTarget: !isUntraced() && nearest === own, at };
}
