import { expect, test } from "vitest";
import { html } from "../../../src/render/markup.ts";
import type { RunFile } from "../../../src/store/run-file.ts";
import type { Entry } from "../../../src/summary/aggregate.ts";
import { listPairSections } from "../../../src/summary/html/pairs.ts";

/** The commands that the section offers, for agents with 3,001 attempts each at one task. */
function listCommands(agents: string[]): string[] {
  const trials = 3001;
  const plan = agents.map((agent) => ({ task: "shop", agent, arm: "", trials }));
  const run = { tasks: [{ id: "shop", kind: "review", hash: "h", key: "k" }], plan } as RunFile;
  const entries = agents.flatMap((agent) =>
    Array.from(
      { length: trials },
      (_, at): Entry => ({ slot: { task: "shop", agent, arm: "", trial: at + 1 }, kind: "review", status: "graded" }),
    ),
  );
  const page = html`${listPairSections(run, entries, [agents]).map(({ body }) => body)}`.html;
  return [...page.matchAll(/too many attempts to test here\. Run <code>overclaim compare (.*?)</g)].map(
    ([, sides = ""]) => sides,
  );
}

test("a pair with too many attempts to test while scoring gets its compare command", () => {
  expect(listCommands(["a", "b", "c"])).toEqual(["out:a out:b", "out:a out:c", "out:b out:c"]);
});

test("of more than four agents, only neighbours in rank are paired", () => {
  expect(listCommands(["a", "b", "c", "d", "e"])).toEqual(["out:a out:b", "out:b out:c", "out:c out:d", "out:d out:e"]);
});
