import { expect, test } from "vitest";
import { unstartedTrace } from "../../src/verify/execute/run.ts";
import { shareListings } from "../../src/verify/gather/route-listing.ts";
import { resolveTarget } from "../../src/verify/targets/index.ts";
import { scratch } from "../support/project.ts";

const PLAIN = "def f(): pass\n";
const FILES = { "a.py": PLAIN, "b.py": PLAIN, "views.py": `@app.get("/")\n${PLAIN}`, "other/c.py": PLAIN };
const ROUTE = { type: "route", inTarget: false, app: "app.py:app", method: "GET", path: "/" } as const;

test.for([
  { failing: "", expected: ["a.py", "views.py", "other/c.py"] },
  { failing: "a.py", expected: ["a.py", "b.py", "views.py", "other/c.py"] },
])("files that add no route share their project's listing, unless it failed (%#)", async ({ failing, expected }) => {
  const change = { root: scratch(FILES), files: [...Object.keys(FILES), "other/setup.py"], before: [], after: [] };
  const found = await Promise.all(Object.entries(FILES).map(([file, text]) => resolveTarget(`${file}::f`, text)));
  const targets = found.filter((each) => each !== undefined);
  const listed: string[] = [];
  const listRoutes = shareListings(change, targets, async (target) => {
    listed.push(target.file);
    const events = target.file === failing ? [] : [{ ...ROUTE, handlers: [], fields: [] }];
    return { ...unstartedTrace(target, ""), events };
  });
  for (const target of targets) await listRoutes(target);
  expect(listed).toEqual(expected);
});
