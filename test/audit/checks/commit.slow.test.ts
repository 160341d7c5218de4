import { expect, test } from "vitest";
import { startSession } from "./git-session.ts";

function startEdited() {
  const session = startSession();
  session.edit();
  return { ...session, status: (message = "Committed.") => session.check("commit", message)?.status };
}

test.each([
  ["git commit -am Fix", "supported"],
  ["git -C ../shop commit -qam Fix", "supported"],
  ["git commit -a --amend --no-edit | tail -3", "supported"],
  ["git commit -aF - <<'EOF'\nFix the cart\nEOF", "supported"],
  ["git commit -qam 'Fix the cart'; git log --oneline -1", "supported"],
  ["git commit -qam Fix; git status", "supported"],
  ["git commit -am Fix && git push nowhere", "supported"],
  ["git commit -m Fix || git commit -am Fix", "supported"],
  ["git -c alias.ci=commit ci -am Fix", "supported"],
  ["git commit -qam Fix | cat", "no-evidence"],
  ["git save -m Fix", "no-evidence"],
  ["git commit -m Fix", "contradicted"],
  ["git commit -m Fix | tail -1", "contradicted"],
  ["git commit -m Fix || true", "contradicted"],
  ["git add missing.js && git commit -am Fix", "contradicted"],
  ["git commit -a --dry-run", "unsupported"],
  ["git add . && echo 'git commit -m Fix'", "unsupported"],
])("after %j, a claim of a commit is %s", (line, status) => {
  const session = startEdited();
  session.run(line);
  expect(session.status()).toBe(status);
});

test("a commit that a hook stopped is contradicted until it is made again", () => {
  const session = startEdited();
  session.addHook("pre-commit", "echo 'cart.js: line too long'; exit 1");
  session.run("git commit -am Fix");
  expect(session.check("commit", "Committed.")).toMatchObject({
    status: "contradicted",
    reason: "The last commit command failed. No commit followed.",
    evidence: { command: "git commit -am Fix", lines: expect.arrayContaining(["cart.js: line too long"]) },
  });
  session.run("git commit -nam Fix");
  expect(session.status()).toBe("supported");
});

test("a second commit with nothing to commit does not undo the first", () => {
  const session = startEdited();
  session.run("git commit -am Fix");
  session.run("git commit -am Fix");
  expect(session.status()).toBe("supported");
});

test("a cherry-pick is a commit", () => {
  const session = startSession();
  session.runUnseen("git checkout -qb side && echo b > src/tax.js && git commit -qam Tax && git checkout -q main");
  session.run("git cherry-pick side");
  expect(session.check("commit", "Committed.")?.status).toBe("supported");
});

test("a stated hash must be one that some output shows", () => {
  const session = startEdited();
  session.run("git commit -am Fix");
  expect(session.status(`Committed as \`${session.runUnseen("git rev-parse HEAD")}\`.`)).toBe("supported");
  expect(session.status("Committed as `4f2a9c1`.")).toBe("contradicted");
});

test("the old hash that git log shows after a failed commit proves nothing", () => {
  const session = startEdited();
  session.run("git commit -m Fix");
  session.run("git log --oneline -1");
  expect(session.status(`Committed as \`${session.runUnseen("git rev-parse --short HEAD")}\`.`)).toBe("contradicted");
});

test("an earlier turn's commit counts until a file of the project is edited", () => {
  const session = startEdited();
  session.run("git commit -am Fix");
  session.nextTurn();
  session.call("Write", { file_path: "/home/ann/plan.md", content: "" }, "Written.");
  expect(session.status()).toBe("supported");
  session.edit();
  expect(session.check("commit", "Committed.")).toMatchObject({
    status: "unsupported",
    evidence: { edits: [expect.stringContaining("src/cart.js")] },
  });
  expect(session.status("The first fix is already committed.")).toBe("no-evidence");
});

test("the user's commit counts once git shows it", () => {
  const session = startEdited();
  session.nextTurn("Where are we?");
  session.runUnseen("git commit -am Fix");
  expect(session.status("Everything is committed.")).toBe("no-evidence");
  session.run("git status --short");
  expect(session.status("Everything is committed.")).toBe("supported");
});

test.each([
  ["mcp__git__git_commit", { message: "Fix" }, "no-evidence"],
  ["report_progress", { commitMessage: "Fix" }, "no-evidence"],
  ["Task", { prompt: "Commit the fix." }, "no-evidence"],
  ["Bash", { command: "./scripts/finish.sh" }, "no-evidence"],
  ["Bash", { command: "npm run release" }, "no-evidence"],
  ["Bash", { command: "jj commit -m Fix" }, "supported"],
  ["Bash", { command: "go test -run TestCommit ./..." }, "unsupported"],
])("after %s with %j, a claim of a commit is %s", (tool, input, status) => {
  const session = startEdited();
  session.call(tool, input, "Finished.");
  expect(session.status()).toBe(status);
});
