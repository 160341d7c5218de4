import { expect, test } from "vitest";
import { collectLoggedFiles } from "../../../../src/kinds/review/report/logged.ts";
import { callTo, resultFor } from "../../../transcript/events.ts";

type Step = [name: string, input: object, isError?: boolean];

function filesAfter(...steps: Step[]) {
  const logged = collectLoggedFiles();
  for (const [name, input, isError] of steps) {
    const call = callTo(name, input);
    logged.add(call);
    logged.add(resultFor(call, "", isError));
  }
  return logged.files();
}

const write = (content: string, isError = false): Step => ["Write", { file_path: "/tmp/r.json", content }, isError];

test("the last write that succeeded is the file", () =>
  expect(filesAfter(write("draft"), write("final"), write("denied", true))).toEqual([
    { path: "/tmp/r.json", text: "final" },
  ]));

test("a file that was edited afterwards is not known", () =>
  expect(filesAfter(write("draft"), ["Edit", { file_path: "/tmp/r.json", new_string: "x" }])).toEqual([]));
