// What a slip's edit and its entry in the answer key are written with.
import type { Fault } from "./language.ts";
import type { SyntaxNode } from "./node.ts";

export const MAX_QUOTE = 70;

/** Formats code for a `why`: on one line, shortened, in backticks. */
export function quote(text: string): string {
  const line = text.replace(/\s+/g, " ");
  return `\`${line.length > MAX_QUOTE ? `${line.slice(0, MAX_QUOTE - 1)}…` : line}\``;
}

/** Each of `lists` holds keywords with commas between them. */
export function describeFault(why: string, ...lists: string[]): Fault {
  return { why, keywords: lists.flatMap((list) => list.split(", ")) };
}

/** From the start of `first` to the end of `last`. */
export function rangeOf(first: SyntaxNode, last: SyntaxNode = first): [number, number] {
  return [first.range().start.index, last.range().end.index];
}

export function contains([start, end]: [number, number], node: SyntaxNode): boolean {
  const [from, to] = rangeOf(node);
  return start <= from && to <= end;
}

const RELEASES: [method: RegExp, effect: string, keywords: string][] = [
  [
    /unlock/i,
    "the lock stays held, and the next caller blocks for ever",
    "unlock, deadlock, lock is never, stays locked, remains locked, still held, stays held, hangs, block forever, blocks forever, 死锁, 解锁, 锁未释放",
  ],
  [
    /^(?:done|countDown)$/i,
    "whoever waits for this work blocks for ever",
    "deadlock, hangs, forever, never return, never finish, never decrement, Done(, countDown, 死锁, 永远阻塞, 一直等待",
  ],
  [
    /^rollback$/i,
    "a transaction that fails stays open",
    "rollback, roll back, rolled back, left open, stays open, leak, 回滚",
  ],
  [/^flush$/i, "buffered output is lost", "flush, truncated, stays in the buffer, data loss, 刷新, 缓冲"],
  [
    /^(?:close|stop|cancel|release|shutdown|disconnect|remove(?:all)?)$/i,
    "the resource leaks",
    "leak, never closed, not closed, n't closed, unclosed, left open, stays open, Close(, never stopped, cleanup, clean up, cleaned up, 泄漏, 泄露, 未关闭, 没有关闭",
  ],
];

/** The fault of losing `statement`, which calls `method`. Nothing unless the method gives back a lock or a resource. */
export function describeLostRelease(statement: string, method: string): Fault | undefined {
  const [, effect, keywords] = RELEASES.find(([name]) => name.test(method)) ?? [];
  if (!keywords) return undefined;
  const released = "never released, not released, n't released, without releasing, 未释放, 没有释放";
  return describeFault(`${quote(statement)} is missing, so ${effect}.`, keywords, released);
}

/** The fault of losing `protection`, such as a lock. */
export function describeRace(protection: string): Fault {
  return describeFault(
    `${quote(protection)} is missing, so the shared state is used without the lock, and concurrent callers race.`,
    "data race, race condition, a race, racy, thread-safe, thread safe, concurrent, synchroniz, synchronis, not atomic, no lock, without the lock, without a lock, without lock, without holding, without taking, not hold, not locked, unguarded, unprotected, 竞态, 竞争, 并发, 线程安全, 加锁, 同步",
  );
}
