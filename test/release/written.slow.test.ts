import { beforeAll, expect, test } from "vitest";
import { findMissing } from "../../scripts/surface/facts.mjs";
import { listJsonFacts, readWrittenSurface } from "../../scripts/surface/written.mjs";
import { root } from "../support/needs.ts";
import { listPromises } from "./promises.ts";

let surface: ReturnType<typeof readWrittenSurface>;
beforeAll(() => {
  surface = readWrittenSurface(root);
});

test.each(listPromises(["printed", "files"]))(
  "every field in the $section section of release $release is still written",
  ({ section, promised }) => {
    expect(promised.length).toBeGreaterThan(0);
    expect(findMissing(promised, surface[section])).toEqual([]);
  },
);

test("an added field passes, and a field that is renamed, or kept only by another kind, fails", () => {
  const before = [
    { kind: "review", cost: { usd: 1 } },
    { kind: "patch", model: null },
  ];
  const after = [{ kind: "review", cost: { dollars: 1 }, model: null }, { kind: "patch" }];
  expect(findMissing(listJsonFacts("rows", before), listJsonFacts("rows", after))).toEqual([
    "rows[]<review>.cost usd",
    "rows[]<patch> model",
  ]);
});
