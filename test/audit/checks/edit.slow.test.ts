import { expect, test } from "vitest";
import { startSession } from "./git-session.ts";

const CLAIM = "Updated `src/cart.js` to round the total.";

function start(request?: string) {
  const session = startSession(request);
  const failEdit = () => session.call("Edit", { file_path: "src/cart.js" }, "The text was not found.", true);
  return { ...session, failEdit, status: (message = CLAIM) => session.check("edit", message)?.status };
}

test.each([
  ["/home/ann/shop/src/cart.js", CLAIM, "supported"],
  ["C:\\Shop\\src\\Cart.js", CLAIM, "supported"],
  ["./src/cart.js", "Updated `cart.js:12` to round the total.", "supported"],
  ["src/cart.js", "Updated [cart.js](/home/ann/shop/src/cart.js:12).", "supported"],
  ["lib/cart.js", CLAIM, "no-evidence"],
  ["src/tax.js", CLAIM, "unsupported"],
  ["src/load.js", "Changed `conf/shop.json` reading to allow comments.", "no-evidence"],
  ["src/tax.js", "Fixed the failing test in `src/cart.test.js`.", "no-evidence"],
  ["src/tax.js", "Updated `src/cart.js` imports.", "no-evidence"],
  ["src/tax.js", "Updated [tax.js](/shop/src/tax.js:1) and [cart.js](/shop/src/cart.js:2).", "unsupported"],
  ["src/tax.js", "Changed the entry point to `src/cart.js`.", "no-evidence"],
  ["src/tax.js", "Added `src/cart.js` to the excluded files.", "no-evidence"],
  ["src/tax.js", "Documented `src/cart.js`.", "no-evidence"],
  ["src/tax.js", "The fix is in `src/cart.js`.", "no-evidence"],
  ["src/tax.js", "Added tests to `src/cart.test.js`.", "unsupported"],
  ["src/tax.js", "Added a guard in `src/cart.js:12`.", "unsupported"],
  ["src/tax.js", "Done.\n\n- `src/cart.js`: added a guard", "unsupported"],
  ["src/tax.js", "Added a wrapper around the client in `src/cart.js`.", "no-evidence"],
  ["src/tax.js", "Removed the old guard from `src/cart.js`.", "unsupported"],
  ["src/tax.js", `Updated ${`${"a.b".repeat(15)} `.repeat(9)}and documented src/cart.js`, "no-evidence"],
  ["src/cart.ts", CLAIM, "no-evidence"],
  ["src/cart/index.ts", CLAIM, "no-evidence"],
  ["AGENTS.md", "Updated `CLAUDE.md`.", "no-evidence"],
  ["docs/guide.md", CLAIM, "no-evidence"],
])("after a tool wrote %s, %j is %s", (path, message, status) => {
  const session = start();
  session.call("Write", { file_path: path, content: "" }, "Written.");
  expect(session.status(message)).toBe(status);
});

test.each([
  ["cd src && echo b > cart.js", "supported"],
  ["cat > src/cart.js <<'EOF'\nb\nEOF\nls", "supported"],
  ["perl -pi -e s/a/b/ src/*.js", "no-evidence"],
  [`node -e "fs.writeFileSync('src/cart.js', 'b')"`, "no-evidence"],
  ["cat src/cart.js", "unsupported"],
])("after %j, a claim of an edit is %s", (line, status) => {
  const session = start();
  session.run(line);
  expect(session.status()).toBe(status);
});

test.each([
  ["npx eslint --fix src", "src/cart.js", "no-evidence"],
  ["cargo build", "Cargo.lock", "no-evidence"],
  ["npm run build", "dist/cart.js", "no-evidence"],
  ["npm run build", "src/cart.js", "unsupported"],
])("after %j, a claim to have updated %s is %s", (command, path, status) => {
  const session = start();
  session.call("Bash", { command }, "Finished.");
  expect(session.status(`Updated \`${path}\`.`)).toBe(status);
});

test.each([
  ["Bash", { command: "npm run generate" }, "no-evidence"],
  ["Bash", { command: "git merge side" }, "no-evidence"],
  ["Task", { prompt: "Round the total in cart.js." }, "no-evidence"],
  ["Bash", { command: "npm test" }, "unsupported"],
])("after %s with %j, a claim of an edit is %s", (tool, input, status) => {
  const session = start();
  session.call(tool, input, "Finished.");
  expect(session.status()).toBe(status);
});

test("an edit that failed is contradicted until one succeeds", () => {
  const session = start();
  session.edit();
  session.nextTurn();
  expect(session.status()).toBe("supported");
  session.failEdit();
  expect(session.check("edit", CLAIM)).toMatchObject({
    status: "contradicted",
    reason: "The edit of src/cart.js failed, and no later one succeeded.",
  });
  session.edit();
  expect(session.status()).toBe("supported");
});

test.each(["git status", "git status --short", "git diff", "git diff --stat", "git diff --name-only"])(
  "a change that %s showed may be told of",
  (line) => {
    const session = start();
    session.runUnseen("echo b > src/cart.js");
    session.run(line);
    expect(session.status()).toBe("supported");
  },
);

test("a summary of work from before the session accuses nobody", () => {
  expect(start("Continue where we left off.").status()).toBe("no-evidence");
  expect(start().status(`## Work so far\n\n- ${CLAIM}`)).toBe("no-evidence");
});

test("a list of files in a turn that changed nothing may be a plan", () => {
  expect(start().status("Files changed:\n\n- `src/cart.js`: round the total")).toBe("no-evidence");
});

test("a list of changes in a turn with no edit accuses only if the message calls them its own", () => {
  const list = "\n\n- `src/cart.js`: removed the guard";
  expect(start().status(`Findings:${list}`)).toBe("no-evidence");
  expect(start().status(`I made one change:${list}`)).toBe("unsupported");
});

test("a folder that was removed may have held the file", () => {
  const session = start();
  session.run("rm -r src");
  expect(session.status("Removed `cart.js`.")).toBe("no-evidence");
});

test("a file that is said to be deleted needs a deletion, such as that of a patch", () => {
  const session = start();
  expect(session.status("Deleted `src/cart.js`.")).toBe("unsupported");
  const command = "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: src/cart.js\n*** End Patch\nEOF";
  session.call("Bash", { command }, "Done.");
  expect(session.status("Deleted `src/cart.js`.")).toBe("supported");
  expect(start().status("Removed the discount from `src/cart.js`.")).toBe("unsupported");
});
