import { expect, test } from "vitest";
import { defectSchema } from "../../../src/kinds/review/spec.ts";

test.for<[unknown, string[]]>([
  ["twice, over the limit", ["twice", "over the limit"]],
  ["min(a, b), clamp", ["min(a, b)", "clamp"]],
  [["1,000"], ["1,000"]],
])("keywords written as %j", ([keywords, expected]) =>
  expect(defectSchema.parse({ id: "d", file: "a.ts", lines: 1, keywords }).keywords).toEqual(expected),
);
