import { createHook } from "node:async_hooks";
import { types } from "node:util";
import { emit, hasRoomForCall, type Where } from "./events.ts";
import { type Callable, field } from "./hook.ts";
import type { Instrumented } from "./layout.ts";
import { isObject, own, snapshot, textOf, typeName } from "./value.ts";
import { isProbes, settle, tamper, watchExports } from "./watch.ts";
import { context, run, stack } from "./where.ts";

const MAX_YIELDS = 200;
const MAX_RESUMPTIONS = 300;
const MEMORY =
  /allocation failed|Invalid (?:string|typed array) length|maximum size exceeded|Cannot create a string longer/;
const { apply } = Reflect;
const { then } = Promise.prototype;

type Self = (() => unknown) | null;
type Call = { ended: boolean; end(outcome: "return" | "throw", value: unknown): void };

export const frames = {
  /** Calls that have begun and not ended. */
  open: 0,
  /** Reads the top-level binding that leads to the target. */
  binding: (): unknown => undefined,
  lastThrown: undefined as { error: unknown } | undefined,
};

const lent = new WeakMap<object, unknown>();
const unsent = new Set<number>();
let prepared: Instrumented;
let seen: Uint8Array;

/** Defines the global that the instrumented target reports to. */
export function installFrame(given: Instrumented, name: string): void {
  prepared = given;
  seen = new Uint8Array(given.lines.length);
  const loaded = (binding: () => unknown): void => {
    frames.binding = () => attempt(binding);
    if (!run.probePath || run.loading > 0) return;
    // An ES module's loading has no start that can be seen, so a change made before it may be the probe's.
    settle("probe");
    watchExports(name.split(".")[0] ?? name, frames.binding());
  };
  Object.defineProperty(globalThis, given.hook, { value: Object.freeze({ call, iterate, ran, loaded }) });
  if (run.probePath) watchResumptions();
}

export function sendLines(): void {
  if (unsent.size > 0) emit({ type: "lines", lines: [...unsent].sort((a, b) => a - b) }, { inTarget: true });
  unsent.clear();
}

export function sendException(error: unknown, where: Where): void {
  const message = textOf(isObject(error) ? (own(error, "message") ?? "") : error);
  const name = isObject(error) ? typeName(error) : typeof error;
  const isEngines = name === "RangeError" || own(error, "code") === "ERR_STRING_TOO_LONG";
  const isRecursion = isEngines && message.includes("Maximum call stack size");
  const isMemory = (isEngines && MEMORY.test(message)) || own(error, "code") === "ERR_MEMORY_ALLOCATION_FAILED";
  frames.lastThrown = { error };
  emit({ type: "exception", name, message, kind: isRecursion ? "recursion" : isMemory ? "memory" : "ordinary" }, where);
}

function ran(statement: number): void {
  if (seen[statement] !== 0 || run.loading > 0) return;
  seen[statement] = 1;
  for (const line of prepared.lines[statement] ?? []) unsent.add(line);
}

function call(args: ArrayLike<unknown>, self: Self, body: Callable): unknown {
  if (run.loading > 0 || context.getStore()?.ended === false) return apply(body, undefined, args);
  return outermost(args, self, body);
}

function outermost(args: ArrayLike<unknown>, self: Self, body: Callable): unknown {
  const current = begin(args, self);
  let result: unknown;
  try {
    result = context.run(current, () => apply(body, undefined, lend(args)));
  } catch (error) {
    current.end("throw", error);
    throw error;
  }
  if (types.isPromise(result)) {
    settle("target");
    apply(then, result, [
      (value: unknown) => current.end("return", value),
      (why: unknown) => current.end("throw", why),
    ]);
  } else current.end("return", result);
  return result;
}

/** A generator's call lasts from its first step to its last, and returns what it yielded. */
function iterate(args: ArrayLike<unknown>, self: () => unknown, body: Callable): unknown {
  if (run.loading > 0 || context.getStore()?.ended === false) return apply(body, self(), args);
  const current = begin(args, self);
  const yielded: unknown[] = [];
  const fail = (error: unknown): never => {
    current.end("throw", error);
    throw error;
  };
  const note = (step: IteratorResult<unknown>): unknown => {
    settle("target");
    if (step.done) current.end("return", yielded);
    else if (yielded.length < MAX_YIELDS) yielded.push(step.value);
    return step;
  };
  const within = (work: () => unknown): unknown => {
    try {
      return context.run(current, work);
    } catch (error) {
      return fail(error);
    }
  };
  const inner = within(() => apply(body, self(), lend(args)));
  const forward = (method: string) => (value: unknown) => {
    settle("probe");
    const step = within(() => apply(field(inner, method) as Callable, inner, [value]));
    return types.isPromise(step) ? apply(then, step, [note, fail]) : note(step as IteratorResult<unknown>);
  };
  const steps = { next: forward("next"), return: forward("return"), throw: forward("throw") };
  return { [Symbol.asyncIterator in (inner as object) ? Symbol.asyncIterator : Symbol.iterator]: () => steps };
}

function begin(given: ArrayLike<unknown>, self: Self): Call {
  const isRecorded = hasRoomForCall();
  settle("probe");
  if (isRecorded && stack()[0]?.path !== run.targetPath) tamper("the tracer's frame hook");
  const args = Array.from(given);
  while (args.length > 0 && args.at(-1) === undefined) args.pop();
  const state = () => {
    const instance = self ? attempt(self) : undefined;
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
      settle("target");
      sendLines();
      if (!isRecorded) return;
      if (outcome === "throw") sendException(value, where);
      else emit({ type: "return", value: snapshot(value), ...state() }, where);
    },
  };
  return current;
}

/** A script's own callback runs outside the target's context, and answers for what it changes. */
function lend(args: ArrayLike<unknown>): ArrayLike<unknown> {
  if (!run.probePath) return args;
  const traps: ProxyHandler<Callable> = Object.create(null);
  traps.apply = (callback, self, given) => {
    settle(context.getStore() ? "target" : "probe");
    try {
      return context.run(undefined, () => apply(callback, self, given));
    } finally {
      settle("probe");
    }
  };
  return Array.from(args, (arg) => {
    if (!isProbes(arg)) return arg;
    if (!lent.has(arg as Callable)) lent.set(arg as Callable, new Proxy(arg as Callable, traps));
    return lent.get(arg as Callable);
  });
}

/** A script runs between the target's steps, so each step is checked on both sides. */
function watchResumptions(): void {
  let resumptions = 0;
  const isTargets = (): boolean => context.getStore() !== undefined && resumptions < MAX_RESUMPTIONS;
  createHook({
    before: () => isTargets() && settle("probe"),
    after: () => isTargets() && ++resumptions && settle("target"),
  }).enable();
}

/** `this` before `super()`, and a name that is not bound, both throw. */
function attempt(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return undefined;
  }
}
