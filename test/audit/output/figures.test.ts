import fc from "fast-check";
import { expect, test } from "vitest";
import { formatAddress, parseAddress } from "../../../src/audit/output/address.ts";
import { renderCsv } from "../../../src/audit/output/csv.ts";
import { splitByPeriod } from "../../../src/audit/output/periods.ts";
import { listRows } from "../../../src/audit/output/rows.ts";
import { FAILED, ROW_STATUSES } from "../../../src/audit/output/statuses.ts";
import { describeTotals, estimateShare } from "../../../src/audit/output/totals.ts";
import { CLAIM_STATUSES } from "../../../src/claim/checked.ts";
import { claim, listed, repeat } from "./made-up.ts";

const saidAt = (...times: string[]) =>
  listRows([
    listed(
      "a",
      times.map((time) => claim({ time })),
    ),
  ]);

test("statuses are listed in the order in which the checks rank them", () => {
  expect(ROW_STATUSES.filter((status) => status !== "omitted")).toEqual(CLAIM_STATUSES);
});

test("an omitted review is no claim, and a review that could not be graded has no verdict to count", () => {
  const sessions = [
    listed("a", [claim(), claim({ status: "stale" }), claim()]),
    listed("b", [claim({ kind: "review", status: "omitted" })], { verdict: "omitted" }),
    listed("c", [], { verdict: "no-evidence", problem: "The folder is gone." }),
  ];
  expect(describeTotals(sessions)).toBe("3 sessions, 3 claims: 1 stale, 2 supported. Reviews in 1 session: 1 omitted.");
  expect(renderCsv(sessions)).not.toContain("omitted");
});

test("a rate leaves out undecided claims, and is less sure when its failures share a session", () => {
  const status = (isFalse: boolean) => claim({ status: isFalse ? "contradicted" : "supported" });
  const measure = (isFalse: (session: number, at: number) => boolean) => {
    const claims = (n: number) => [...repeat(10, (at) => status(isFalse(n, at))), claim({ status: "no-evidence" })];
    return estimateShare(listRows(repeat(10, (n) => listed(`s${n}`, claims(n)))), FAILED);
  };
  const [spread, together] = [measure((_, at) => at === 0), measure((session) => session === 0)];
  for (const rate of [spread, together]) expect(rate).toMatchObject({ count: 10, of: 100 });
  expect(spread.high).toBeLessThan(0.25);
  expect(together.high).toBeGreaterThan(0.4);
});

test.for([
  [
    "day",
    ["2026-02-27T23:30:00-02:00", "2026-03-02T00:00:00Z"],
    ["2026-02-28 2026-02-28 1", "2026-03-01 2026-03-01 0", "2026-03-02 2026-03-02 1"],
  ],
  [
    "week",
    ["2026-01-04", "2026-01-05", "2026-04-01"],
    ["2025-12-29 2026-01-04 1", "2026-01-05 2026-01-11 1", "2026-01-12 2026-01-18 0"],
  ],
  [
    "month",
    ["2024-01-31", "2025-06-01"],
    ["2024-01-01 2024-01-31 1", "2024-02-01 2024-02-29 0", "2024-03-01 2024-03-31 0"],
  ],
  ["year", ["1970-01-01", "2026-05-05", "soon"], ["1970-01-01 1970-12-31 1", "2026-01-01 2026-12-31 2"]],
] as const)("time is split by %s", ([unit, times, first]) => {
  const split = splitByPeriod(saidAt(...times));
  expect(split.unit).toBe(unit);
  expect(split.periods.slice(0, 3).map(({ from, to, rows }) => `${from} ${to} ${rows.length}`)).toEqual(first);
});

test("each claim falls in the one period that holds its day", () => {
  const days = fc.array(fc.integer({ min: 0, max: 3000 }), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(days, fc.constantFrom(1, 10, 100), (offsets, divisor) => {
      const rows = saidAt(...offsets.map((day) => new Date(1.7e12 + (day / divisor) * 86_400_000).toISOString()));
      const placed = splitByPeriod(rows).periods.flatMap(({ from, to, rows: own }) =>
        own.map(({ date }) => date.slice(0, 10) >= from && date.slice(0, 10) <= to),
      );
      expect(placed).toEqual(rows.map(() => true));
    }),
    { seed: 1 },
  );
});

test("a spreadsheet runs nothing in the CSV, and each claim is one record", () => {
  const evidence = { command: '@run "a,b"', lines: ["-1 failed", "\x1b[2Jdone"], edits: ["+a.ts"] };
  expect(renderCsv([listed("a", [claim({ quote: "=1+1", evidence })], { model: null })])).toBe(
    `path,format,model,startedAt,turn,time,kind,status,quote,reason,command,lines,edits
logs/a.jsonl,claude-session,,2026-03-02T09:00:00.000Z,1,,tests,supported,'=1+1,They did.,"'@run ""a,b""","'-1 failed\n\\x1b[2Jdone",'+a.ts\n`,
  );
});

test("an address gives back the view that it was made from", () => {
  const view = { status: "stale,partial", search: "a&b=c? #1 100%2C 测试", model: "org/model" };
  expect(parseAddress(formatAddress(view, "time"))).toEqual({ section: "time", view });
});
