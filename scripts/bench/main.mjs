// npm run bench [-- NAME...] [--scale F] [--promptfoo PATH] [--inspect PATH] [--logs DIR] [--workspace DIR]
// Runs the bench scripts and prints their rows.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { availableParallelism, cpus, loadavg, release, tmpdir, totalmem, type } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { inScratch } from "./measure.mjs";

const NAMES = ["start", "hook", "attempts", "workspace", "score", "audit", "plant", "probes", "drift", "proxy"];

const { names, scale, promptfoo, inspect, logs, workspace } = readArguments();
// Ctrl-C also ends the script in hand, and then its gigabytes are removed.
process.on("SIGINT", () => process.exit(130));
const [load] = loadavg();
const rows = [];
for (const name of names) {
  console.error(`Measuring ${name}…`);
  rows.push(...(await inScratch((cwd, env) => rowsOf(name, cwd, env))));
}
console.log(`${tableOf(rows)}\n\n${machine()}`);
if (rows.some(({ met }) => met === false)) process.exitCode = 1;

function readArguments() {
  try {
    const options = {
      scale: { type: "string", default: "1" },
      promptfoo: { type: "string" },
      inspect: { type: "string" },
      logs: { type: "string" },
      workspace: { type: "string" },
    };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const unknown = positionals.find((name) => !NAMES.includes(name));
    if (unknown !== undefined) throw new Error(`There is no bench "${unknown}". Choose from ${NAMES.join(", ")}.`);
    const scale = Number(values.scale);
    if (!(scale > 0 && Number.isFinite(scale))) throw new Error("--scale takes a number above 0, such as 0.1.");
    const promptfoo = values.promptfoo && resolve(process.env.INIT_CWD ?? "", values.promptfoo);
    if (promptfoo && !existsSync(join(promptfoo, "node_modules/.bin/promptfoo")))
      throw new Error(
        `--promptfoo: ${promptfoo} has no node_modules/.bin/promptfoo. Name the folder it is installed in.`,
      );
    const inspect = values.inspect && resolve(process.env.INIT_CWD ?? "", values.inspect);
    if (inspect && !existsSync(join(inspect, "bin/inspect")))
      throw new Error(`--inspect: ${inspect} has no bin/inspect. Name a virtual environment that holds inspect-ai.`);
    const logs = values.logs && resolve(process.env.INIT_CWD ?? "", values.logs);
    if (logs && !statSync(logs, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`--logs: ${logs} is not a folder. Name one that holds agents' .jsonl logs.`);
    const workspace = values.workspace && resolve(process.env.INIT_CWD ?? "", values.workspace);
    if (workspace && !logs) throw new Error("--workspace needs --logs, with the sessions that worked in it.");
    if (workspace && !statSync(workspace, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`--workspace: ${workspace} is not a folder. Name the one that the sessions worked in.`);
    return { names: positionals.length > 0 ? positionals : NAMES, scale, promptfoo, inspect, logs, workspace };
  } catch (error) {
    const flags = "[--scale F] [--promptfoo PATH] [--inspect PATH] [--logs DIR] [--workspace DIR]";
    console.error(`${error.message}\nUsage: npm run bench -- [NAME...] ${flags}`);
    process.exit(2);
  }
}

/** A script that fails gets a row that says so, and the others still run. */
function rowsOf(name, cwd, base) {
  const env = {
    ...base,
    BENCH_SCALE: String(scale),
    ...(promptfoo && { BENCH_PROMPTFOO: promptfoo }),
    ...(inspect && { BENCH_INSPECT: inspect }),
    ...(logs && { BENCH_LOGS: logs }),
    ...(workspace && { BENCH_WORKSPACE: workspace }),
  };
  const options = { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  const args = [join(import.meta.dirname, `${name}.mjs`), ...(name === "score" ? [`--scale=${scale}`] : [])];
  const { stdout, status, signal } = spawnSync(process.execPath, args, options);
  if (signal === "SIGINT" || status === 130) process.exit(130);
  const found = stdout.split("\n").flatMap((line) => (line.startsWith('{"work"') ? JSON.parse(line) : []));
  if (found.length > 0 && (status === 0 || found.some(({ met }) => met === false))) return found;
  return [...found, { work: name, target: "", met: false, detail: `${name}.mjs failed with ${status ?? signal}` }];
}

function tableOf(rows) {
  const lines = [
    ["Work", "Target", "Ratio", "Met", "Measured"],
    ...rows.map(({ work, target, ratio, met, detail }) => [
      work,
      target,
      typeof ratio === "number" ? `${ratio.toFixed(2)}×` : "",
      met === null ? "" : met ? "yes" : "**no**",
      detail,
    ]),
  ];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  lines.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  return lines.map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`).join("\n");
}

function machine() {
  const said = (file, ...args) => spawnSync(file, args, { encoding: "utf8" }).stdout?.trim().split("\n").at(-1);
  const disk = type() === "Linux" && said("df", "--output=fstype", tmpdir());
  const parts = [
    `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`,
    `${Math.round(totalmem() / 2 ** 30)} GB`,
    `${type()} ${release()}`,
    disk && `temporary files on ${disk}`,
    `Node ${process.versions.node}`,
    said("bwrap", "--version"),
    `load average ${load.toFixed(1)} at the start`,
    scale !== 1 && `scale ${scale}`,
  ];
  return `Machine: ${parts.filter(Boolean).join(", ")}.`;
}
