import { expect, test } from "vitest";
import { integerFlag, numberFlag, repeatFlag } from "../../src/cli/flags.ts";

test.each(["", "0", "1.5", "2x", "0x10", "1e3", "9".repeat(20)])("a count refuses %j", (text) => {
  expect(() => integerFlag(1)(text)).toThrow("Give a whole number of 1 or more.");
});

test.each(["", "-0.1", "1.01", "NaN", "0,5", "50%"])("a rate refuses %j", (text) => {
  expect(() => numberFlag(0, 1)(text)).toThrow("Give a number from 0 to 1.");
});

test("values within the bounds are taken, and repeats are kept in order", () => {
  expect(["0", ".5", "1", "5e-2"].map(numberFlag(0, 1))).toEqual([0, 0.5, 1, 0.05]);
  expect(integerFlag(1, 8)("8")).toBe(8);
  expect(repeatFlag("b", repeatFlag("a"))).toEqual(["a", "b"]);
});
