import { expect, test } from "vitest";
import { samplePattern } from "../../../src/verify/attack/payloads/search/pattern-text.ts";

test.for([
  /^[A-Z]{2}-\d{3}$/,
  /^v\d+(?:\.\d+){2}(?:-rc\d)?$/,
  /^[^@\s]+@[^@\s]+\.[a-z]{2,}$/,
  /^(?:#|0x)[0-9a-f]{6}$/,
  /^[x-z]{3,5}$/,
])("the sample of %s matches it", (pattern) => {
  expect(samplePattern(pattern.source)?.value).toMatch(pattern);
});

test.for([
  ["^img/.+\\.png$", {}, ["img/", ".png"]],
  ["\\d{2}", { start: true }, ["11", ""]],
  ["\\.csv$", {}, ["", ".csv"]],
  ["\\d{2}", { start: true, end: true }, undefined],
] as const)("a payload goes where %s leaves room for it", ([source, anchors, around]) => {
  expect(samplePattern(source, anchors)?.around).toEqual(around);
});

test("nested repeats give a sample of bounded length", () => {
  expect(String(samplePattern("((((a{99}){99}){99}){99}){99}")?.value)).toHaveLength(1000);
});
