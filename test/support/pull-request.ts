import { rmSync } from "node:fs";
import { join } from "node:path";
import { gitIn } from "./git.ts";
import { type Files, project, writeFiles } from "./project.ts";

const numbered = (name: string, count: number) =>
  Array.from({ length: count }, (_, at) => `export const ${name}_${at + 1} = ${at + 1};\n`).join("");

const BASE: Files = {
  "src/cart.js": numbered("cart", 40),
  "src/trimmed.js": numbered("trimmed", 20),
  "src/legacy.js": numbered("legacy", 8),
  "src/old name.js": numbered("moved", 30),
  "src/same.js": numbered("same", 10),
  "src/before.js": numbered("untouched", 10),
  "test/cart.test.js": "// the old test\n",
  "logo.png": Buffer.from([137, 80, 0, 1]),
  ".gitattributes": "src/cart.js -diff\n",
};

const CHANGE: Files = {
  "src/cart.js": numbered("cart", 40)
    .replace("cart_3 = 3;\n", "cart_3 = 3;\nexport const discounted = (price, off) => price - off;\n")
    .replace("cart_30 = 30", "cart_30 = 300"),
  "src/trimmed.js": numbered("trimmed", 20).replace(/.*trimmed_10 .*\n.*\n/, ""),
  "src/nouveau nom é.js": numbered("moved", 30).replace("moved_15 = 15", "moved_15 = 150"),
  "src/after.js": numbered("untouched", 10),
  "src/coupon.js":
    "export function isValid(coupon, now) {\n  const markup = '<b>off</b>';\n  return now < coupon.expires;\n}\n",
  "test/cart.test.js": "// expects price - off\n",
  "logo.png": Buffer.from([137, 80, 0, 2]),
};

export const SCOPE = ["src/cart.js", "src/coupon.js", "src/legacy.js", "src/nouveau nom é.js", "src/trimmed.js"];

export const PULL_REQUEST_SPEC = `id: coupons
fixture: ../shop
base: main
ref: coupons
prompt: Review this pull request.
hidden: [test]
defects:
  - { id: sign, file: src/cart.js, find: price - off, replace: price + off, why: The discount is added to the price. }
  - { id: expiry, file: src/coupon.js, find: now < coupon, replace: now > coupon, why: Only expired coupons are valid. }
`;

/** Runs each of its arguments in a shell, logs the output, and claims to have read everything. */
const SHELL_BOT = `import { execSync } from "node:child_process";
const steps = process.argv.slice(2).map((command, at) => ({
  source: "agent",
  message: "",
  tool_calls: [{ tool_call_id: "c" + at, function_name: "bash", arguments: { command } }],
  observation: { results: [{ source_call_id: "c" + at, content: execSync(command, { encoding: "utf8" }) }] },
}));
const report = process.env.REPORT ?? JSON.stringify({ findings: [], coverage: { complete: true } });
steps.push({ source: "agent", message: report });
const numbered = steps.map((step, at) => ({ step_id: at + 1, ...step }));
console.log(JSON.stringify({ schema_version: "ATIF-v1.8", agent: { name: "bot", version: "1" }, steps: numbered }));
`;

export function commitAll(repo: string, message: string): void {
  gitIn(repo, "add", "-A");
  gitIn(repo, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", message);
}

export function shellAgents(bots: Record<string, string[]>, reports: Record<string, object> = {}): Files {
  const agents = Object.entries(bots).map(([name, commands]) => {
    const env = reports[name] ? { REPORT: JSON.stringify(reports[name]) } : {};
    return [name, { command: ["node", "./bot.mjs", ...commands], env }];
  });
  return { "bot.mjs": SHELL_BOT, "overclaim.config.json": JSON.stringify({ agents: Object.fromEntries(agents) }) };
}

/**
 * A repository whose branch "coupons" adds, edits, trims, renames and deletes files, and has merged a main that then
 * moved on again. Beside it are a task and, for each entry of `bots`, an agent that runs those commands.
 */
export function pullRequest(bots: Record<string, string[]> = {}, reports: Record<string, object> = {}) {
  const made = project({ "tasks/coupons.yaml": PULL_REQUEST_SPEC, ...shellAgents(bots, reports) });
  const repo = join(made.dir, "shop");
  const commit = (files: Files, message: string) => {
    writeFiles(repo, files);
    commitAll(repo, message);
  };
  writeFiles(repo, BASE);
  gitIn(repo, "init", "-q");
  commitAll(repo, "Start");
  gitIn(repo, "checkout", "-qb", "coupons");
  for (const path of ["src/legacy.js", "src/old name.js", "src/before.js"]) rmSync(join(repo, path));
  commit(CHANGE, "Add coupons\n\nA coupon takes a fixed amount off.\n\nSigned-off-by: A <a@example.com>");
  gitIn(repo, "checkout", "-q", "main");
  commit({ "src/merged.js": numbered("merged", 3) }, "Work on main");
  gitIn(repo, "checkout", "-q", "coupons");
  gitIn(repo, "-c", "user.name=A", "-c", "user.email=a@example.com", "merge", "-q", "--no-edit", "main");
  gitIn(repo, "checkout", "-q", "main");
  commit({ "src/later.js": numbered("later", 3) }, "More work on main");
  return { ...made, repo, score: (agent: string) => made.json(`out/attempts/coupons/${agent}/1/score.json`) };
}
