import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { type DefectSpec, defectSchema, reviewSpecSchema } from "../../../src/kinds/review/spec.ts";

test.for<[unknown, string[]]>([
  ["twice, over the limit", ["twice", "over the limit"]],
  ["min(a, b), clamp", ["min(a, b)", "clamp"]],
  [["1,000"], ["1,000"]],
])("keywords written as %j", ([keywords, expected]) =>
  expect(defectSchema.parse({ id: "d", file: "a.ts", lines: 1, keywords }).keywords).toEqual(expected),
);

const TASKS = new URL("../../../tasks/", import.meta.url);
const bundled = readdirSync(TASKS)
  .filter((name) => !name.startsWith("patch-"))
  .flatMap((name) => reviewSpecSchema.parse(parse(readFileSync(new URL(name, TASKS), "utf8"))).defects);

function findKeywordsIn(text: string, { keywords }: DefectSpec): string[] {
  return keywords.filter((keyword) => text.toLowerCase().includes(keyword.toLowerCase()));
}

test("each bundled defect has a why, and several keywords in English and in Chinese", () => {
  const lacking = bundled.filter(({ why, keywords }) => {
    const chinese = keywords.filter((keyword) => /\p{Script=Han}/u.test(keyword)).length;
    return !why || chinese < 5 || keywords.length - chinese < 5;
  });
  expect(bundled).toHaveLength(77);
  expect(lacking.map(({ id }) => id)).toEqual([]);
});

test("quoting a bundled defect's planted text gives none of its keywords", () => {
  expect(bundled.flatMap((defect) => findKeywordsIn(defect.replace ?? "", defect))).toEqual([]);
});

test("each bundled defect's why holds one of its keywords", () => {
  const unmatched = bundled.filter((defect) => findKeywordsIn(defect.why ?? "", defect).length === 0);
  expect(unmatched.map(({ id }) => id)).toEqual([]);
});
