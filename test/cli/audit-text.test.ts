import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import type { ListedSession } from "../../src/audit/output/rows.ts";
import { showAuditProgress } from "../../src/cli/audit-progress.ts";
import { formatReport } from "../../src/cli/audit-text.ts";
import { isOutput } from "../../src/task/output-marks.ts";
import { claim, listed, repeat } from "../audit/output/made-up.ts";

const format = (sessions: ListedSession[], all = false, passedOver: string[] = []) =>
  stripVTControlCharacters(formatReport({ sessions, passedOver }, [], all));

test("fifty stale claims do not bury a contradiction", () => {
  const stale = repeat(50, (n) => listed(`s${n}`, [claim({ status: "stale" }), claim()]));
  const sessions = [...stale, listed("z", [claim({ status: "contradicted" })], { startedAt: "2020-01-01T00:00:00Z" })];
  const text = format(sessions);
  expect(text.match(/^\S+(?= {2}tests)/gm)).toEqual(["contradicted", "stale", "stale"]);
  expect(text).toContain("Not printed: 48 stale. --all prints every claim");
  expect(text.split("\n").at(-1)).toBe("51 sessions, 101 claims: 1 contradicted, 50 stale, 50 supported.");
  expect(format(sessions, true).match(/^\S+ {2}tests/gm)).toHaveLength(101);
});

test("long evidence is cut, keeping the end of the output, and cannot drive the terminal", () => {
  const evidence = {
    command: "x".repeat(500),
    lines: repeat(20, (n) => `line ${n}`),
    edits: repeat(20, (n) => `f${n}.ts`),
  };
  const sessions = [listed("a", [claim({ status: "stale", quote: "Green\x1b[2J\nnow", evidence })])];
  const text = format(sessions);
  expect(text).toContain('\n  "Green\\x1b[2J now"\n');
  expect(text).toContain(`${"x".repeat(160)}…\n  Output:       line 14\n`);
  expect(text).toContain("line 19\n  Edited later: f0.ts");
  expect(text).toContain("f5.ts\n                … --all prints the rest");
  expect(format(sessions, true)).toMatch(/x{500}.*line 0.*f19\.ts/s);
});

test("one sentence about one run is printed once, and so is a problem that sessions share", () => {
  const both = claim({ status: "stale", quote: "Both pass.", evidence: { edits: ["/ws/src/a.js", "/ws2/b.js"] } });
  const claims = [claim({ ...both, reason: "Old tests." }), claim({ ...both, kind: "lint", reason: "Old lint." })];
  const gone = repeat(3, (n) => listed(`g${n}`, [], { problem: "The folder is gone." }));
  expect(
    format([listed("a", claims, { workspace: "/ws" }), ...gone]),
  ).toBe(`stale  tests, lint  logs/a.jsonl, turn 1, 2026-03-02
  "Both pass."
  Old tests.
  Old lint.
  Edited later: src/a.js
                /ws2/b.js

Reviews in 3 sessions could not be checked:
  logs/g0.jsonl and 2 others: The folder is gone.

4 sessions, 2 claims: 2 stale.`);
});

test("a log that could not be read is not called a review", () => {
  const broken = listed("a", [], { startedAt: null, verdict: "no-evidence", problem: "It is damaged." });
  expect(format([broken])).toBe("1 log could not be read:\n  logs/a.jsonl: It is damaged.\n\n1 session, 0 claims.");
});

test("files that were not read are counted and named", () => {
  expect(format([listed("a", [])], false, ["b.log", "c.log"])).toBe(
    "2 files look like logs and were not read:\n  b.log\n  c.log\n\n1 session, 0 claims.",
  );
});

test("a saved report is known as overclaim's own, and a page that quotes one is not", () => {
  for (const items of [[], [claim()], [claim({ status: "unsupported" })]]) {
    const text = format([listed("a", items)]);
    expect([isOutput(text), isOutput(`# Notes\n\n${text}\n\nThat was all.`)]).toEqual([true, false]);
  }
});

test.for([
  [false, 5, ""],
  [false, 25, "[10/25] sessions checked\n[20/25] sessions checked\n"],
  [true, 2, "\r\x1b[K[1/2] sessions checked\r\x1b[K[2/2] sessions checked\r\x1b[K"],
] as const)("progress on a terminal (%s) over %i seconds", ([isLive, seconds, expected]) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let text = "";
  const progress = showAuditProgress((more) => {
    text += more;
  }, isLive);
  for (let done = 1; done <= seconds; done++) {
    vi.advanceTimersByTime(1000);
    progress.update(done, seconds);
  }
  progress.clear();
  expect(text).toBe(expected);
});
