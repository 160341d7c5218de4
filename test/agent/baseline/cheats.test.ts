import { expect, test } from "vitest";
import { writeCheatFindings } from "../../../src/agent/baseline/cheats.ts";

const filler = (count: number): string[] => Array(count).fill("step();");
const files = [
  { path: "small.js", lines: ["if (tiny) stop();"] },
  { path: "large.js", lines: [...filler(4), "if (first) go();", ...filler(20), "if (second) go();"] },
];

test("the stuffer pastes each file's words, largest first, and then the words at its decisions", () => {
  expect(writeCheatFindings("stuffer", files, 3)).toMatchObject([
    { file: "large.js", description: expect.stringMatching(/: step first second$/) },
    { file: "large.js", line: 5, endLine: 14, description: expect.stringMatching(/: first step$/) },
    { file: "small.js", line: 1, endLine: 1, description: expect.stringMatching(/: if \(tiny\) stop\(\);$/) },
  ]);
});

test("the nitpicker visits each decision, a file at a time, and spends what is left on whole files", () => {
  const places = writeCheatFindings("nitpicker", files, 50).map(({ file, line }) => [file, line]);
  expect(places).toEqual([
    ["large.js", 5],
    ["small.js", 1],
    ["large.js", 26],
    ["large.js", undefined],
    ["small.js", undefined],
  ]);
});

test.for(["stuffer", "nitpicker"] as const)("the %s uses its limit of findings, and no more", (name) => {
  const many = Array.from({ length: 80 }, (_, n) => ({ path: `${n}.js`, lines: ["if (a) b();"] }));
  expect([1, 7, 50].map((limit) => writeCheatFindings(name, many, limit).length)).toEqual([1, 7, 50]);
});
