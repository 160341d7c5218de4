import { expect, test } from "vitest";
import { driftPlot } from "../../../src/drift/report/plot.ts";

test.each([
  [1, "1"],
  [6, "1 2 3 4 5 6"],
  [10, "1 2 3 4 5 6 7 8 9 10"],
  [11, "2 4 6 8 10"],
  [216, "50 100 150 200"],
  [700, "100 200 300 400 500 600 700"],
  [3001, "1000 2000 3000"],
])("the axis of %i writes is labelled in even, round steps", (writes, labels) => {
  const { html } = driftPlot("Trial 0", Array(writes).fill({ stock: 0, track: 0 }));
  expect([...html.matchAll(/text-anchor="middle">(\d+)</g)].map(([, label]) => label).join(" ")).toBe(labels);
});
