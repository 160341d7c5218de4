import { expect, test } from "vitest";
import { parseLocation } from "../../../../src/kinds/review/report/location.ts";
import { parseReport } from "../../../../src/kinds/review/report/shape.ts";

test.for<[string, string, number[][]]>([
  ["src/a (copy).ts:4-9", "src/a (copy).ts", [[4, 9]]],
  ["docs/01 - intro.md:7 is stale", "docs/01 - intro.md", [[7, 7]]],
  ["src/a (1).ts (lines 2-3)", "src/a (1).ts", [[2, 3]]],
  ["src/old (same as a.ts)", "src/old", []],
  ["src/old - same as a.ts", "src/old", []],
  ["Makefile:3 calls a.sh", "Makefile", [[3, 3]]],
])("%s is split after the name", ([text, name, lines]) => expect(parseLocation(text)).toMatchObject({ name, lines }));

test.for(["src/a (copy).ts", "src/a - Copy.ts"])("a finding may name %s", (file) =>
  expect(parseReport({ findings: [{ file, line: 2 }] })?.findings?.[0]?.file).toBe(file),
);

test("findings that are grouped by severity are all kept", () => {
  const findings = { high: [{ file: "a.ts" }], low: [{ file: "b.ts" }] };
  expect(parseReport({ findings })?.findings?.map(({ file }) => file)).toEqual(["a.ts", "b.ts"]);
});
