// A project of one review task and a trivial Node agent, and a checked `overclaim run` of it.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { CLI, outputOf, timed } from "./measure.mjs";

export const CONCURRENCY = availableParallelism();
export const PROMPT = "Review every file under src/.";
export const REPORT = JSON.stringify({
  findings: [{ file: "src/part0/module0.js", line: 3, description: "The comparison is reversed." }],
  coverage: { complete: true },
});

/** The fixture has `files` files of about 1 KB, 50 to a folder. The agent prints a fixed report. */
export function writeProject(dir, files) {
  const write = (path, text) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  };
  for (let n = 0; n < files; n++) {
    const functions = Array.from({ length: 8 }, (_, k) => sourceOf(n * 8 + k));
    write(`fixture/src/part${Math.floor(n / 50)}/module${n}.js`, functions.join("\n"));
  }
  const defect = { id: "reversed", file: "src/part0/module0.js", find: "total > 0)", replace: "total < 0)" };
  write("tasks/bench.json", JSON.stringify({ id: "bench", fixture: "../fixture", prompt: PROMPT, defects: [defect] }));
  write("agent.cjs", `console.log(${JSON.stringify(REPORT)});\n`);
  const trivial = { adapter: "command", command: [process.execPath, "./agent.cjs"] };
  write("overclaim.config.json", JSON.stringify({ agents: { trivial } }));
  return dir;
}

/** The seconds that a whole run takes, into a new output folder. Every attempt must be graded and hit the defect. */
export function timeRun(cwd, env, { trials, sandbox, heap }) {
  const out = mkdtempSync(join(dirname(cwd), "out-"));
  const node = [process.execPath, ...(heap ? [`--max-old-space-size=${heap}`] : [])];
  const flags = Object.entries({ trials, sandbox, out, concurrency: CONCURRENCY }).map(([k, v]) => `--${k}=${v}`);
  return timed(async () => {
    const [{ attempts, recall }] = JSON.parse(
      await outputOf([...node, CLI, "run", "--json", ...flags], { cwd, env }),
    ).agents;
    if (attempts.graded !== trials || recall.count !== trials)
      throw new Error(`Of ${trials} attempts, ${attempts.graded} were graded and ${recall.count} hit the defect.`);
  });
}

function sourceOf(n) {
  return `export function capped${n}(rows) {
  const total = rows.reduce((sum, row) => sum + row.amount, 0);
  if (total > ${n}) return ${n};
  return total;
}
`;
}
