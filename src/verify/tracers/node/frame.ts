import { createHook } from "node:async_hooks";
import { types } from "node:util";
import { type Call, isUntraced, readStack, run, targetContext } from "./attribution.ts";
import { type Attribution, emit, hasRoomForCall } from "./events.ts";
import { type Callable, field } from "./hook.ts";
import type { Instrumented } from "./layout.ts";
import { isObject, ownValue, snapshot, toText, typeName } from "./value.ts";
import { attributeChanges, isProbeFunction, reportTamper, watchExports } from "./watch.ts";

const MAX_YIELDS = 200;
const MAX_RESUMPTIONS = 300;
const OUT_OF_MEMORY =
  /allocation failed|Invalid (?:string|typed array) length|maximum size exceeded|Cannot create a string longer/;
const { apply } = Reflect;
const { then } = Promise.prototype;

type Self = (() => unknown) | null;

export const frames = {
  /** Calls that have begun and not ended. */
  open: 0,
  /** Reads the top-level binding that leads to the target. */
  binding: (): unknown => undefined,
  /** Reads a function, class or constant at the top level of the target's file. */
  topLevel: (_name: string): unknown => undefined,
  /** The target's module has run to its end. */
  isLoaded: false,
  lastThrown: undefined as { error: unknown } | undefined,
};

const wrappedCallbacks = new WeakMap<object, unknown>();
const unsentLines = new Set<number>();
let prepared: Instrumented;
let statementsRun: Uint8Array;

/** Defines the global that the instrumented target reports to. */
export function installFrame(given: Instrumented, name: string): void {
  prepared = given;
  statementsRun = new Uint8Array(given.lines.length);
  const loaded = (binding: () => unknown, names: Record<string, () => unknown> = {}): void => {
    frames.topLevel = (name) => tryRead(() => (Object.hasOwn(names, name) ? names[name]?.() : undefined));
    frames.isLoaded = true;
    frames.binding = () => tryRead(binding);
    if (!run.probePath || run.loading > 0) return;
    // We cannot see when an ES module starts to load, so any change up to here is attributed to the probe.
    attributeChanges("probe");
    watchExports(name.split(".")[0] ?? name, frames.binding());
  };
  Object.defineProperty(globalThis, given.hook, { value: Object.freeze({ call, iterate, ran, loaded }) });
  if (run.probePath) watchResumptions();
}

export function sendLines(): void {
  if (unsentLines.size > 0) emit({ type: "lines", lines: [...unsentLines].sort((a, b) => a - b) }, { inTarget: true });
  unsentLines.clear();
}

export function sendException(error: unknown, where: Attribution): void {
  const message = toText(isObject(error) ? (ownValue(error, "message") ?? "") : error);
  const name = isObject(error) ? typeName(error) : typeof error;
  const isFromEngine = name === "RangeError" || ownValue(error, "code") === "ERR_STRING_TOO_LONG";
  const isRecursion = isFromEngine && message.includes("Maximum call stack size");
  const isMemory =
    (isFromEngine && OUT_OF_MEMORY.test(message)) || ownValue(error, "code") === "ERR_MEMORY_ALLOCATION_FAILED";
  frames.lastThrown = { error };
  emit({ type: "exception", name, message, kind: isRecursion ? "recursion" : isMemory ? "memory" : "ordinary" }, where);
}

function ran(statement: number): void {
  if (statementsRun[statement] !== 0 || isUntraced() || run.building) return;
  statementsRun[statement] = 1;
  for (const line of prepared.lines[statement] ?? []) unsentLines.add(line);
}

function call(args: ArrayLike<unknown>, self: Self, body: Callable): unknown {
  if (isUntraced() || run.building || targetContext.getStore()?.ended === false) return apply(body, undefined, args);
  return traceOutermostCall(args, self, body);
}

function traceOutermostCall(args: ArrayLike<unknown>, self: Self, body: Callable): unknown {
  const current = beginCall(args, self);
  let result: unknown;
  try {
    result = targetContext.run(current, () => apply(body, undefined, wrapProbeCallbacks(args)));
  } catch (error) {
    current.end("throw", error);
    throw error;
  }
  if (types.isPromise(result)) {
    attributeChanges("target");
    apply(then, result, [
      (value: unknown) => current.end("return", value),
      (why: unknown) => current.end("throw", why),
    ]);
  } else current.end("return", result);
  return result;
}

/** A generator's call lasts from its first step to its last, and returns what it yielded. */
function iterate(args: ArrayLike<unknown>, self: () => unknown, body: Callable): unknown {
  if (isUntraced() || run.building || targetContext.getStore()?.ended === false) return apply(body, self(), args);
  const current = beginCall(args, self);
  const yielded: unknown[] = [];
  const fail = (error: unknown): never => {
    current.end("throw", error);
    throw error;
  };
  const note = (step: IteratorResult<unknown>): unknown => {
    attributeChanges("target");
    if (step.done) current.end("return", yielded);
    else if (yielded.length < MAX_YIELDS) yielded.push(step.value);
    return step;
  };
  const within = (work: () => unknown): unknown => {
    try {
      return targetContext.run(current, work);
    } catch (error) {
      return fail(error);
    }
  };
  const inner = within(() => apply(body, self(), wrapProbeCallbacks(args)));
  const forward = (method: string) => (value: unknown) => {
    attributeChanges("probe");
    const step = within(() => apply(field(inner, method) as Callable, inner, [value]));
    return types.isPromise(step) ? apply(then, step, [note, fail]) : note(step as IteratorResult<unknown>);
  };
  const steps = { next: forward("next"), return: forward("return"), throw: forward("throw") };
  return { [Symbol.asyncIterator in (inner as object) ? Symbol.asyncIterator : Symbol.iterator]: () => steps };
}

function beginCall(given: ArrayLike<unknown>, self: Self): Call {
  const isRecorded = hasRoomForCall();
  attributeChanges("probe");
  if (isRecorded && readStack()[0]?.path !== run.targetPath) reportTamper("the tracer's frame hook");
  const args = Array.from(given);
  while (args.length > 0 && args.at(-1) === undefined) args.pop();
  const state = () => {
    const instance = self ? tryRead(self) : undefined;
    return { args: args.map(snapshot), self: instance && instance !== globalThis ? snapshot(instance) : undefined };
  };
  const where = { inTarget: true, at: `${run.targetPath.slice(run.root.length + 1)}:${run.lines[0]}` };
  run.entered = true;
  frames.open++;
  if (isRecorded) emit({ type: "call", names: prepared.names, ...state() }, where);
  ran(0);
  const current: Call = {
    ended: false,
    end(outcome, value) {
      if (current.ended) return;
      current.ended = true;
      frames.open--;
      attributeChanges("target");
      sendLines();
      if (!isRecorded) return;
      if (outcome === "throw") sendException(value, where);
      else emit({ type: "return", value: snapshot(value), ...state() }, where);
    },
  };
  return current;
}

/**
 * A callback that a script passes to the target runs outside the target's context, so its effects count as the probe's.
 */
function wrapProbeCallbacks(args: ArrayLike<unknown>): ArrayLike<unknown> {
  if (!run.probePath) return args;
  const traps: ProxyHandler<Callable> = Object.create(null);
  traps.apply = (callback, self, given) => {
    attributeChanges(targetContext.getStore() ? "target" : "probe");
    try {
      return targetContext.run(undefined, () => apply(callback, self, given));
    } finally {
      attributeChanges("probe");
    }
  };
  return Array.from(args, (arg) => {
    if (!isProbeFunction(arg)) return arg;
    if (!wrappedCallbacks.has(arg as Callable))
      wrappedCallbacks.set(arg as Callable, new Proxy(arg as Callable, traps));
    return wrappedCallbacks.get(arg as Callable);
  });
}

/** A script can run while the target awaits, so changes are checked both before and after the target resumes. */
function watchResumptions(): void {
  let resumptions = 0;
  const shouldCheck = (): boolean => targetContext.getStore() !== undefined && resumptions < MAX_RESUMPTIONS;
  createHook({
    before: () => shouldCheck() && attributeChanges("probe"),
    after: () => shouldCheck() && ++resumptions && attributeChanges("target"),
  }).enable();
}

/** `this` before `super()`, and a name that is not bound, both throw. */
function tryRead(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return undefined;
  }
}
