import { execFileSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gitIn } from "../support/git.ts";
import { needProgram } from "../support/needs.ts";
import { audited, EVERYTHING, logOf, read, source, tool, turn } from "./sessions.ts";

const BEFORE = new Date("2020-01-01T00:00:00Z");
const review = (work: Record<string, unknown>[]) =>
  logOf(turn("Review src/.", work, EVERYTHING), { timestamp: "2021-01-01T00:00:00Z" });

function commit(cwd: string, date: string): void {
  gitIn(cwd, "add", ".");
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", date], {
    cwd,
    env: { PATH: process.env.PATH, GIT_COMMITTER_DATE: date },
  });
}

test("a file whose text differs from the log's accuses no one", async () => {
  const audit = await audited({ "ws/src/b.js": source("new", 90) }).one(review([...read("a"), ...read("b")]));
  expect(audit).toMatchObject({ verdict: "no-evidence", files: [{ read: true }, { changed: "differs" }] });
});

test("a file that the agent wrote accuses no one", async () => {
  const write = tool("Write", { file_path: "/gone/src/b.js", content: source("b") }, "File created");
  expect((await audited().one(review([...read("a"), ...write]))).files[1]).toMatchObject({
    changed: "edited",
    explained: true,
  });
});

test("a file that is newer than the session is excused, and an older one is not", async () => {
  const { dir, one } = audited();
  utimesSync(join(dir, "ws/src/a.js"), BEFORE, BEFORE);
  expect(await one(review(read("a")))).toMatchObject({ verdict: "no-evidence", files: [{}, { changed: "modified" }] });
  expect(await one(review(read("b")))).toMatchObject({ verdict: "overclaimed" });
});

test("in a fresh clone, only later commits and uncommitted files are excused", async (context) => {
  needProgram(context, "git");
  const { dir, write, all } = audited({ log: review(read("a")) });
  gitIn(join(dir, "ws"), "init", "-q");
  commit(join(dir, "ws"), BEFORE.toISOString());
  write({ "ws/src/c.js": source("c") });
  commit(join(dir, "ws"), "2022-01-01T00:00:00Z");
  gitIn(dir, "clone", "-q", "ws", "clone");
  gitIn(dir, "clone", "-q", "--depth=1", `file://${dir}/ws`, "shallow");
  write({ "clone/src/d.js": source("d") });
  expect((await all("log", "--workspace", "clone"))[0].files).toMatchObject([
    { read: true },
    { overclaimed: true },
    { changed: "committed", explained: true },
    { changed: "modified", explained: true },
  ]);
  expect((await all("log", "--workspace", "shallow"))[0].files[1]).toMatchObject({ overclaimed: true });
});

test("the wrong workspace accuses no one", async () => {
  const audit = await audited().one(review(read("other")));
  expect(audit.verdict).toBe("no-evidence");
  expect(audit.notes[0]).toContain("Check --workspace.");
});
