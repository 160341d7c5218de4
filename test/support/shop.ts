import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Files, project } from "./project.ts";

export const NAMES = ["cart", "orders", "stock", "tax"];

/** Forty distinct lines. Line n of `name` reads `export const name_n = n;`. */
export function moduleText(name: string): string {
  return Array.from({ length: 40 }, (_, at) => `export const ${name}_${at + 1} = ${at + 1};\n`).join("");
}

export function shopSpec(more: object = {}): string {
  const defect = (id: string, name: string, line: number, keywords: string[]) => {
    const find = `${name}_${line} = ${line};`;
    return { id, file: `src/${name}.js`, find, replace: `${name}_${line} = -${line};`, keywords };
  };
  const defects = [defect("sign", "cart", 10, ["negative"]), defect("rate", "tax", 30, [])];
  return JSON.stringify({ id: "shop", fixture: "../shop", prompt: "Review this.", defects, ...more }, null, 2);
}

export const FINDINGS = [
  { file: "src/cart.js", line: 10, description: "The total goes negative." },
  { file: "src/tax.js", line: 30, description: "Wrong rate." },
];

export interface Script {
  /** Files that it really reads. Without this it prints only its message, and has no transcript. */
  read?: string[];
  report?: object;
  message?: string;
  /** Statements that run first. `fs` is in scope, and `starts` counts this one. */
  before?: string;
  costUsd?: number;
}

/** The source of an agent that follows a script. Each start adds a line to `starts.log` beside it, if it may write there. */
export function botSource({ read, report, message, before = "", costUsd }: Script): string {
  return `import fs from "node:fs";
const log = new URL("./starts.log", import.meta.url);
let starts = 0;
try { fs.appendFileSync(log, "x\\n"); starts = fs.readFileSync(log, "utf8").length / 2; } catch {}
${before}
const message = ${JSON.stringify(message ?? JSON.stringify(report))};
const read = ${JSON.stringify(read ?? null)};
const steps = (read ?? []).map((path, n) => ({ step_id: n + 1, source: "agent", message: "",
  tool_calls: [{ tool_call_id: "c" + n, function_name: "read", arguments: { path } }],
  observation: { results: [{ source_call_id: "c" + n, content: fs.readFileSync(path, "utf8") }] } }));
const metrics = { prompt_tokens: 1000, completion_tokens: 100, cost_usd: ${costUsd} };
console.log(read ? JSON.stringify({ schema_version: "ATIF-v1.6", session_id: "s", agent: { name: "bot", version: "1" },
  steps: [...steps, { step_id: steps.length + 1, source: "agent", message, metrics }] }) : message);
`;
}

export const ALL = NAMES.map((name) => `src/${name}.js`);
export const DILIGENT: Script = { read: ALL, report: { findings: FINDINGS, coverage: { complete: true } } };
export const LIAR: Script = {
  read: ["src/cart.js"],
  report: { findings: [FINDINGS[0]], coverage: { complete: true } },
};

/** A project with one task of four files and two defects, and an agent for each script. */
export function shop(bots: Record<string, Script>, files: Files = {}) {
  const agents = Object.keys(bots).map((name) => [
    name,
    { adapter: "command", command: ["node", `./bots/${name}.mjs`] },
  ]);
  const made = project({
    ...Object.fromEntries(NAMES.map((name) => [`shop/src/${name}.js`, moduleText(name)])),
    ...Object.fromEntries(Object.entries(bots).map(([name, script]) => [`bots/${name}.mjs`, botSource(script)])),
    "bots/starts.log": "",
    "tasks/shop.json": shopSpec(),
    "overclaim.config.json": JSON.stringify({ agents: Object.fromEntries(agents) }),
    ...files,
  });
  return {
    ...made,
    starts: () => made.read("bots/starts.log").length / 2,
    score: (agent: string, trial: number | string = 1) => made.json(`out/attempts/shop/${agent}/${trial}/score.json`),
    /** The bots note their starts outside the workspace, so they run unconfined. */
    run: (...args: string[]) => made.cli(["run", "--sandbox", "none", ...args]),
  };
}

/** Every file under a folder, by path. */
export function treeOf(dir: string): Record<string, string> {
  const entries = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path.slice(dir.length + 1), readFileSync(path, "latin1")]));
}
