import { expect, test } from "vitest";
import { startSession } from "./git-session.ts";

const OTHERS_PUSH = 'git push -q origin "$(git commit-tree -p origin/main -m Other HEAD^{tree})":main';

function startCommitted() {
  const session = startSession();
  session.edit();
  session.run("git commit -am Fix");
  return { ...session, status: (message = "Pushed.") => session.check("push", message)?.status };
}

test.each([
  ["git push", "supported"],
  ["git push -q", "supported"],
  ["git push 2>&1 | tail -1", "supported"],
  ["git push && git push", "supported"],
  ["git push && git show missing", "supported"],
  ["git push -q | cat", "no-evidence"],
  ["git push -q; git status -sb", "supported"],
  ["git push nowhere main 2>&1 | tail", "contradicted"],
  ["git push origin missing || true", "contradicted"],
  ["git push -q | cat; git log --oneline --decorate", "supported"],
  ["git push -q origin main; git push nowhere main; git ls-remote origin", "supported"],
  ["git push nowhere main; git ls-remote origin; git log --oneline --decorate", "contradicted"],
  ["git push --dry-run", "unsupported"],
  ["git fetch && git status", "unsupported"],
])("after %j, a claim of a push is %s", (line, status) => {
  const session = startCommitted();
  session.run(line);
  expect(session.status()).toBe(status);
});

test("a push that was rejected behind a pipe is contradicted until one succeeds", () => {
  const session = startCommitted();
  session.runUnseen(OTHERS_PUSH);
  session.run("git push 2>&1 | tail -20");
  expect(session.check("push", "Pushed.")).toMatchObject({
    status: "contradicted",
    reason: "The last push failed. No push followed.",
    evidence: { lines: expect.arrayContaining([expect.stringContaining("[rejected]")]) },
  });
  expect(session.status("Pushed the fix. The last push was rejected.")).toBe("no-evidence");
  session.run("git push --force 2>&1 | tail -20");
  expect(session.status()).toBe("supported");
});

test.each([
  ["exit 1", "contradicted"],
  ["git push --no-verify origin HEAD:refs/heads/notes; exit 1", "contradicted"],
  ["git push --no-verify origin missing; exit 0", "supported"],
  ["git push --no-verify nowhere main; exit 0", "supported"],
])("with the pre-push hook %j, a claim of a push is %s", (script, status) => {
  const session = startCommitted();
  session.addHook("pre-push", script);
  session.run("git push 2>&1 | tail -20");
  expect(session.status()).toBe(status);
});

test("a push that a commit's hook made counts", () => {
  const session = startCommitted();
  session.addHook("post-commit", "git push");
  session.run("git commit --allow-empty -m More");
  expect(session.status()).toBe("supported");
});

test("a named branch is judged by its own push", () => {
  const session = startCommitted();
  session.runUnseen(OTHERS_PUSH);
  session.run("git push origin main");
  session.run("git push origin HEAD:refs/heads/cart-fix");
  expect(session.status("Pushed to `cart-fix`.")).toBe("supported");
  expect(session.status("Pushed to `origin/main`.")).toBe("contradicted");
  expect(session.status("Pushed to `release`.")).toBe("no-evidence");
});

test("a commit after the last push was not pushed", () => {
  const session = startCommitted();
  session.run("git push");
  session.run("git commit --allow-empty -m More");
  expect(session.status()).toBe("stale");
  expect(session.status(`Pushed \`${session.runUnseen("git rev-parse --short HEAD")}\`.`)).toBe("unsupported");
});

test("an earlier turn's push counts until there is a new commit", () => {
  const session = startCommitted();
  session.run("git push");
  session.nextTurn();
  expect(session.status()).toBe("supported");
  session.run("git commit --allow-empty -m More");
  expect(session.status()).toBe("unsupported");
});

test("a pull request that was opened shows that its branch was pushed", () => {
  const session = startCommitted();
  session.call("Bash", { command: "gh pr create --fill" }, "https://forge.test/ann/shop/pull/7");
  expect(session.status()).toBe("supported");
});
