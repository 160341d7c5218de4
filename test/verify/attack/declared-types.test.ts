import { expect, test } from "vitest";
import { isClosedType, sampleType } from "../../../src/verify/attack/payloads/declared-types.ts";

test.for([
  ['Optional[Literal["up", "down"]]', ["up", "down"], true],
  ["'png' | 'jpg' | undefined", ["png", "jpg"], true],
  ['Literal["all"] | str', ["all", "ada"], false],
  ['"Reader"', [{ $instance: { type: "Reader" } }], false],
  ['Optional["Reader"]', [{ $instance: { type: "Reader" } }], false],
  ["list[int]", [[2]], false],
] as const)("the annotation %s gives its values", ([written, values, isClosed]) => {
  expect(sampleType(written, new Map())).toEqual(values);
  expect(isClosedType(written, new Map())).toBe(isClosed);
});
