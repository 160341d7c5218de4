import { diffArrays } from "diff";
import { sharedEnds } from "../../kinds/review/source.ts";
import { type Block, type Outline, type Run, readKeys, type Statement } from "./outline.ts";

/** A file before a fix, and just after it. */
export interface Versions {
  buggy: Outline;
  fixed: Outline;
}

/** One place where a fix changed the tokens. Either run may be empty. */
export interface Hunk {
  buggy: Run;
  fixed: Run;
  /** Present if the hunk is whole statements, and not a part of one. */
  statements?: { buggy: Statement[]; fixed: Statement[] };
}

const HEAD_TOKENS = 12;

/** What a fix changed, statement by statement, in the order of the file. */
export function findHunks({ buggy, fixed }: Versions): Hunk[] {
  const hunks: Hunk[] = [];
  const whole = (outline: Outline, statement: Statement): string => readKeys(outline, statement).join("\0");
  // The start of a statement, up to its first bracket or `=`, holds the name of what it declares or calls.
  const head = (outline: Outline, { from, to, kind }: Statement): string =>
    kind +
    readKeys(outline, { from, to: Math.min(to, from + HEAD_TOKENS) })
      .join(" ")
      .split(/ [({=](?: |$)/)[0];

  /** Pairs statements by the first of `keys`, and what is left over by the next. */
  function compareBlocks(old: Block, now: Block, [key, ...looser]: (typeof whole)[]): void {
    const [olds, nows] = [[...old.statements], [...now.statements]];
    if (!key) {
      if (olds.length === nows.length && olds.every(({ kind }, at) => kind === nows[at]?.kind))
        for (const [at, statement] of olds.entries()) compareStatements(statement, nows[at] ?? statement);
      else hunks.push({ buggy: old, fixed: now, statements: { buggy: olds, fixed: nows } });
      return;
    }
    let [oldGap, nowGap] = [emptyBlock(old.from), emptyBlock(now.from)];
    const keysOf = (outline: Outline, all: Statement[]): string[] => all.map((one) => key(outline, one));
    for (const { added, removed, count } of diffArrays(keysOf(buggy, olds), keysOf(fixed, nows))) {
      if (removed) oldGap = toBlock(olds.splice(0, count));
      else if (added) nowGap = toBlock(nows.splice(0, count));
      else {
        compareBlocks(oldGap, nowGap, looser);
        const [left, right] = [toBlock(olds.splice(0, count)), toBlock(nows.splice(0, count))];
        if (key !== whole) compareBlocks(left, right, []);
        [oldGap, nowGap] = [emptyBlock(left.to), emptyBlock(right.to)];
      }
    }
    compareBlocks(oldGap, nowGap, looser);
  }

  function compareStatements(old: Statement, now: Statement): void {
    if (old.blocks.length !== now.blocks.length) {
      hunks.push({ buggy: old, fixed: now, statements: { buggy: [old], fixed: [now] } });
      return;
    }
    let [oldFrom, nowFrom] = [old.from, now.from];
    for (const [at, left] of old.blocks.entries()) {
      const right = now.blocks[at] ?? left;
      compareTokens({ from: oldFrom, to: left.from }, { from: nowFrom, to: right.from });
      compareBlocks(left, right, [whole, head]);
      [oldFrom, nowFrom] = [left.to, right.to];
    }
    compareTokens({ from: oldFrom, to: old.to }, { from: nowFrom, to: now.to });
  }

  function compareTokens(old: Run, now: Run): void {
    const [left, right] = [readKeys(buggy, old), readKeys(fixed, now)];
    const [start, end] = sharedEnds(left, right);
    if (start === left.length && start === right.length) return;
    const trim = ({ from, to }: Run): Run => ({ from: from + start, to: to - end });
    hunks.push({ buggy: trim(old), fixed: trim(now) });
  }

  compareBlocks(buggy.top, fixed.top, [whole, head]);
  return hunks;
}

function emptyBlock(at: number): Block {
  return { from: at, to: at, statements: [] };
}

function toBlock(statements: Statement[]): Block {
  return { from: statements[0]?.from ?? 0, to: statements.at(-1)?.to ?? 0, statements };
}
