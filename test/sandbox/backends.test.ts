import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Backend } from "../../src/sandbox/backend.ts";
import { BACKENDS } from "../../src/sandbox/backends/index.ts";
import { ISOLATED_HOME } from "../../src/sandbox/policy.ts";
import { chooseSandbox, SANDBOX_CHOICES, type SandboxMode } from "../../src/sandbox/sandbox.ts";
import { openChecker } from "../../src/task/checker.ts";
import { openExecutor } from "../../src/verify/execute/index.ts";
import { probeOf, targetIn } from "../support/probe.ts";
import { scratch } from "../support/project.ts";

vi.mock("../../src/sandbox/backends/index.ts", () => ({
  BACKENDS: {
    broken: { whyUnavailable: async () => "It is not installed." },
    toy: { whyUnavailable: async () => undefined },
  },
}));

const TOY = "toy" as SandboxMode;

/** It isolates nothing and cannot mount, so it lays a policy out in a folder, with a copy and links. */
const toy: Omit<Backend, "whyUnavailable"> = {
  wrap: ({ network }) => ["env", `TOY_NETWORK=${network}`],
  isolate: async ({ workspace, visible }) => ({
    async openRun() {
      const root = realpathSync(scratch({}));
      for (const folder of [ISOLATED_HOME, "tmp"]) mkdirSync(join(root, folder), { recursive: true });
      cpSync(workspace.source, join(root, workspace.path), { recursive: true });
      // What is visible at its own path needs no link.
      for (const { source, path } of visible.filter(({ path }) => path.startsWith("/.overclaim/"))) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        symlinkSync(source, join(root, path));
      }
      return { root, launch: { wrapper: ["env", "TOY=yes"], cwd: join(root, workspace.path) }, close: async () => {} };
    },
  }),
};
Object.assign(Reflect.get(BACKENDS, "toy"), toy);

test("the choices come from the registry, and auto takes the first backend that works", async () => {
  expect(SANDBOX_CHOICES).toEqual(["auto", "broken", "toy", "none"]);
  expect(await chooseSandbox("auto")).toEqual({ mode: "toy" });
  await expect(chooseSandbox("broken" as SandboxMode)).rejects.toThrow("--sandbox broken: It is not installed.");
});

test.for([
  { limits: false, command: "cat a.txt; echo $TOY_NETWORK", output: "new false\n" },
  { limits: true, command: "cat a.txt; touch ~/b && echo $TOY", output: "new yes\n" },
])("a check runs through a registered backend (limits: $limits)", async ({ limits, command, output }) => {
  const root = scratch({ "a.txt": "old " });
  const checker = openChecker({ root, command, sandbox: TOY, limits });
  onTestFinished(() => checker.close());
  const result = await checker.run([{ path: "a.txt", content: "new " }], { timeoutSeconds: 60 });
  expect(result).toMatchObject({ passed: true, output });
  expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("old ");
});

test("a probe runs through a registered backend that cannot mount", async () => {
  const files = { "app.mjs": "export function where() {\n  return [process.env.TOY, process.cwd()];\n}\n" };
  const executor = openExecutor({ root: scratch(files), files: ["app.mjs"], edits: [], sandbox: TOY });
  onTestFinished(() => executor.close());
  const probe = probeOf({ target: "app.mjs::where" });
  const trace = await executor.run(probe, await targetIn(files, probe.target));
  expect(trace.events.find((event) => event.type === "return")?.value).toEqual(["yes", trace.root]);
});
