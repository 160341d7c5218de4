import { join } from "node:path";
import { expect, onTestFinished, type TestContext, test } from "vitest";
import { type CheckerOptions, openChecker } from "../../src/task/checker.ts";
import { needProgram } from "../support/needs.ts";
import { scratch } from "../support/project.ts";

function check(context: TestContext, command: string, options: Partial<CheckerOptions> = {}) {
  needProgram(context, "bwrap", "python3");
  const root = scratch({ "a.txt": "old", "b.txt": "b", "node_modules/dep/index.js": "module.exports = 'dep';" });
  const checker = openChecker({ root, command, sandbox: "bwrap", limits: true, ...options });
  onTestFinished(() => checker.close());
  return checker.run([{ path: "a.txt", content: "new" }], { timeoutSeconds: 60 });
}

test("both languages run on the changed copy, with its packages and their caches", async (context) => {
  const command = `python3 -c "print(open('a.txt').read())" && node -p "require('dep')" && touch c node_modules/.cache/c`;
  expect(await check(context, command)).toMatchObject({ passed: true, output: "new\ndep\n" });
});

test.for([true, false])("only the listed files are copied (limits: %s)", async (limits, context) => {
  expect((await check(context, "ls", { files: ["a.txt", "gone.txt"], limits })).output).toBe("a.txt\nnode_modules\n");
});

test("the user's other files and the bundled tasks are hidden", async (context) => {
  const paths = [
    join(scratch({ "notes.txt": "" }), "notes.txt"),
    import.meta.filename,
    join(import.meta.dirname, "../../tasks"),
  ];
  const { output } = await check(
    context,
    `for p in ${paths.map((path) => `'${path}'`).join(" ")} a.txt; do test -e "$p" && echo "$p"; done`,
  );
  expect(output).toBe("a.txt\n");
});

test.for([
  ["processes", "for n in $(seq 195); do sleep 30 & done", /fork|^$/],
  ["memory", `python3 -c "held = b'x' * (900 << 20)"`, /MemoryError/],
  ["disk", "head -c 300000000 /dev/zero > big", /No space left|^$/],
] as const)("a command past the limit on %s fails", async ([, command, said], context) => {
  expect(await check(context, command)).toMatchObject({
    passed: false,
    timedOut: false,
    output: expect.stringMatching(said),
  });
});
