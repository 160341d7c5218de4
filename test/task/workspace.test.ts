import { chmodSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findChanges } from "../../src/task/changes.ts";
import { readFixture } from "../../src/task/fixture.ts";
import type { Snapshot } from "../../src/task/snapshot.ts";
import { buildTemplate, copyWorkspace } from "../../src/task/workspace.ts";
import { gitIn } from "../support/git.ts";
import { scratch, writeFiles } from "../support/project.ts";

describe.each([0, 80])("a workspace with %i more files", (count) => {
  const files = {
    ".gitattributes": "* text=auto eol=lf ident\n",
    ".gitignore": "dist/\n*.log\n",
    "crlf.txt": "$Id: x $\r\n",
    'odd "é\\\nname': "x",
    "run.sh": "exit\n",
    "src/a.ts": "one\n",
    "src/b.ts": "two\n",
    ...Object.fromEntries(Array.from({ length: count }, (_, n) => [`more/${n}`, `${n}`])),
  };

  async function made(): Promise<{ snapshot: Snapshot; template: string; dir: string }> {
    const [fixture, template, dir] = [scratch(files), scratch(), join(scratch(), "workspace")];
    chmodSync(join(fixture, "run.sh"), 0o555);
    symlinkSync("src/a.ts", join(fixture, "link"));
    const snapshot = await readFixture(fixture, []);
    await buildTemplate(snapshot, template);
    await copyWorkspace(template, dir);
    return { snapshot, template, dir };
  }

  test("is a clean repository of one commit whose files share one time and no inode", async () => {
    const { snapshot, dir } = await made();
    expect(findChanges(snapshot, dir)).toEqual({ changed: [], added: [], removed: [] });
    expect(gitIn(dir, "status", "--porcelain")).toBe("");
    expect(gitIn(dir, "log", "--all", "--format=%an: %s")).toBe("Developer: Initial commit\n");
    expect(gitIn(dir, "fsck", "--unreachable")).toBe("");
    expect(gitIn(dir, "ls-files", "-z").split("\0").slice(0, -1)).toEqual([...Object.keys(files), "link"].sort());
    const stats = [...Object.keys(files), "link"].map((path) => lstatSync(join(dir, path)));
    expect(new Set(stats.map(({ mtimeMs, nlink }) => `${mtimeMs} ${nlink}`))).toEqual(new Set(["1735689600000 1"]));
    expect(readFileSync(join(dir, "crlf.txt"), "utf8")).toBe("$Id: x $\r\n");
    expect(statSync(join(dir, "run.sh")).mode & 0o700).toBe(0o700);
  });

  test("shows what an agent changed, even with the size and time put back", async () => {
    const { snapshot, template, dir } = await made();
    const { atime, mtime } = statSync(join(dir, "src/a.ts"));
    writeFiles(dir, { "src/a.ts": "ONE\n", "src/b.ts": "two\n", "review.log": "", "dist/x": "", "node_modules/x": "" });
    utimesSync(join(dir, "src/a.ts"), atime, mtime);
    rmSync(join(dir, "crlf.txt"));
    expect(findChanges(snapshot, dir)).toEqual({ changed: ["src/a.ts"], added: ["review.log"], removed: ["crlf.txt"] });
    expect(readFileSync(join(template, "src/a.ts"), "utf8")).toBe("one\n");
  });

  test("is compared without following a link or needing its repository", async () => {
    const { snapshot, template, dir } = await made();
    for (const folder of ["src", ".git"]) rmSync(join(dir, folder), { recursive: true });
    symlinkSync(join(template, "src"), join(dir, "src"));
    expect(findChanges(snapshot, dir)).toEqual({ changed: [], added: ["src"], removed: ["src/a.ts", "src/b.ts"] });
  });
});
