import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { loadTasks } from "../../src/kinds/load.ts";
import { findSpecs } from "../../src/task/discover.ts";
import { scratch } from "../support/project.ts";

test.each([
  ["new.yaml", ""],
  ["new.json", "\ufeff\r\n"],
  ["new.json", "{}"],
  ["new.yml", "---\n# To do\n"],
  ["new/task.yaml", "id: new\n"],
])("%s holding %j is named, and not passed over", async (name, text) => {
  const dir = scratch({ [name]: text });
  await expect(loadTasks([dir], [])).rejects.toThrow(`${join(dir, name)}:`);
});

test("other data beside the specs, and an empty file deep in a fixture, are no specs", () => {
  const dir = scratch({ "a.yaml": "id: a\nprompt: p\n", "labels.yaml": "bug: red\n", "code/ci/empty.yaml": "" });
  for (const arg of [dir, `${dir}/**/*.yaml`]) {
    expect(findSpecs([arg]).map((path) => relative(dir, path))).toEqual(["a.yaml"]);
  }
});
