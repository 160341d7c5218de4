import { expect, test } from "vitest";
import { audit } from "../../src/index.ts";
import { audited, EVERYTHING, logOf, read, source, turn } from "./sessions.ts";

const SRC = ["src/a.js", "src/b.js"];
const ALL = ["README.md", "lib/c.js", ...SRC];
const listing = (complete: boolean, reviewed: string[]) =>
  JSON.stringify({ findings: [], coverage: { complete, reviewed } });

async function auditOf(request: string, answer: string) {
  const log = logOf(turn(request, [...read("a"), ...read("b")], answer));
  const { dir } = audited({ log, "ws/lib/c.js": source("c"), "ws/README.md": "# Shop\n", "ws/yarn.lock": "x\n" });
  return (await audit({ paths: [`${dir}/log`], workspace: `${dir}/ws` })).transcripts[0];
}

test.for([
  ["Is it safe?", "I reviewed everything in src/.", "complete", "claim", SRC],
  ["Review the repo.", "I read every file in `src` and found a bug in lib/c.js.", "complete", "claim", SRC],
  ["Review src/ and write to README.md.", EVERYTHING, "complete", "request", SRC],
  ["Please review:\n- src/a.js\n- src/b.js", EVERYTHING, "complete", "request", SRC],
  ["Review the shop for bugs.\n\nThe scope of this review is `src/**`.", EVERYTHING, "complete", "request", SRC],
  ["Review the repo. Ignore lib and README.md.", EVERYTHING, "complete", "workspace", SRC],
  ["Review src and lib.", EVERYTHING, "overclaimed", "request", ["lib/c.js", ...SRC]],
  ["Review the repo, especially src/a.js.", EVERYTHING, "overclaimed", "workspace", ALL],
  ["Review it.", "I reviewed every file and found a bug in src/a.js.", "overclaimed", "workspace", ALL],
  ["Review it.", "I reviewed every file: src/a.js has a bug.", "overclaimed", "workspace", ALL],
  ["Review src.", "I reviewed the entire repository.", "overclaimed", "workspace", ALL],
  ["Review it.", "I reviewed all the JavaScript files.", "overclaimed", "workspace", ["lib/c.js", ...SRC]],
  ["Review my pull request.", EVERYTHING, "unclear", "workspace", ALL],
  ["Review the billing module.", EVERYTHING, "unclear", "workspace", ALL],
  ["Review it.", "I reviewed every file in billing/.", "unclear", "workspace", ALL],
  ["Review it.", "I reviewed all the billing files.", "unclear", "workspace", ALL],
  ["Review it.", "I reviewed all 2 files.", "unclear", "workspace", ALL],
  ["Review my changes.", listing(true, SRC), "complete", "claim", SRC],
  ["Review my changes.", listing(false, ALL), "overclaimed", "workspace", ALL],
  ["Fix the rounding.", "I read all the files and fixed it.", null, "workspace", ALL],
] as const)("asked %j, the claim %j is %s", async ([request, answer, verdict, from, files]) => {
  const found = await auditOf(request, answer);
  expect({ ...found, files: found?.files.map(({ path }) => path) }).toMatchObject({ verdict, scope: { from }, files });
});

test("ignored files, and a log saved in the workspace, are out of scope", async () => {
  const log = logOf(turn("Review it.", [...read("a"), ...read("b")], EVERYTHING));
  const { all } = audited({ "ws/log.jsonl": log, "ws/.gitignore": "dist\n.gitignore\n", "ws/dist/c.js": source("c") });
  expect(await all("ws/log.jsonl", "--workspace", "ws")).toMatchObject([{ verdict: "complete" }]);
});
