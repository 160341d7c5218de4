// What the bench scripts share: the scale, a scratch folder, a clock, and the row that main.mjs reads.
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const CLI = join(import.meta.dirname, "../../dist/cli/main.js");

/** The least that reading logs can cost, as a script for `node -e` that takes their paths. */
export const PARSE_LINES = `for (const path of process.argv.slice(1))
  for (const line of require("node:fs").readFileSync(path, "utf8").split("\\n")) if (line) try { JSON.parse(line); } catch {}`;

/** A size under `--scale`, which main.mjs hands on as BENCH_SCALE. */
export function scaled(size, least = 1) {
  return Math.max(least, Math.round(size * Number(process.env.BENCH_SCALE ?? 1)));
}

/** Gives `work` a temporary folder, and an environment with nothing in it but PATH and a scratch HOME and TMPDIR. */
export async function inScratch(work) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "overclaim-bench-")));
  const env = { PATH: process.env.PATH, HOME: join(root, "home"), TMPDIR: join(root, "tmp") };
  const remove = () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  process.on("exit", remove);
  try {
    for (const dir of [env.HOME, env.TMPDIR]) mkdirSync(dir);
    return await work(root, env);
  } finally {
    process.off("exit", remove);
    remove();
  }
}

/** Runs a program and gives its stdout. A failure must not pass for speed, so it throws. */
export function outputOf([file, ...args], { input, mustBeQuiet, ...options }) {
  return new Promise((resolve, reject) => {
    const child = spawn(file, args, options);
    const [stdout, stderr] = [[], []];
    child.stdout.on("data", (chunk) => stdout.push(chunk));
    child.stderr.on("data", (chunk) => stderr.push(chunk));
    child.stdin.on("error", () => {}).end(input);
    child.on("error", reject).on("close", (code, signal) => {
      if (code === 0 && !(mustBeQuiet && stderr.length > 0)) resolve(Buffer.concat(stdout).toString());
      else reject(new Error(`${file} ended with ${code ?? signal}: ${Buffer.concat(stderr).toString().slice(-2000)}`));
    });
  });
}

/** Seconds of wall time. */
export async function timed(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function count(number) {
  return number.toLocaleString("en-US");
}

export function duration(seconds) {
  return seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
}

/** Prints a row for `seconds` against `floor`. A row with no `limit` is there for comparison. */
export function printRow({ work, limit, seconds, floor, note }) {
  const ratio = seconds / floor;
  const row = {
    work,
    target: limit === undefined ? "none" : `at most ${limit}×`,
    ratio: Number(ratio.toFixed(2)),
    met: limit === undefined ? null : ratio <= limit,
    detail: `${duration(seconds)} against ${duration(floor)}${note ? `; ${note}` : ""}`,
  };
  console.log(JSON.stringify(row));
}
