// Times `overclaim score`: node scripts/bench/score.mjs [--scale F]. Build first.
// The last lines of its output are one JSON object for each target.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { PARSE_LINES } from "./measure.mjs";
import { CLI, makeOut } from "./score-data.mjs";

const TRANSCRIPT_BYTES = 10_000_000;

const scale = Number(parseArgs({ options: { scale: { type: "string", default: "1" } } }).values.scale);
if (!(scale > 0)) {
  console.error("Usage: node scripts/bench/score.mjs [--scale F], where F is above 0 and 1 is 1 GB of transcripts.");
  process.exit(2);
}
const home = mkdtempSync(join(tmpdir(), "overclaim-bench-"));
// Nothing else is inherited: NODE_EXTRA_CA_CERTS, for one, slows Node's start and flatters the ratios.
const env = { PATH: process.env.PATH, HOME: home };
process.on("exit", () => rmSync(home, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

const count = Math.max(1, Math.round(100 * scale));
const large = measure("large", count, TRANSCRIPT_BYTES, 256);
const small = measure("small", count, TRANSCRIPT_BYTES / 10, 256);
const trivial = measure("trivial", count * 10, 0, 64);
console.log(`${count * 10} attempts of one call and ten findings: ${trivial.score.toFixed(1)} s in a 64 MB heap`);
row(`score on ${large.megabytes} MB of transcripts, in a 256 MB heap`, 4, large.score, large.parse);
row("score on ten times the transcript bytes, in the same heap", 12, large.score, small.score);

function measure(name, attempts, bytes, heapMb) {
  const dir = join(home, name);
  const paths = makeOut(dir, attempts, bytes, env);
  const megabytes = Math.round(paths.reduce((sum, path) => sum + statSync(path).size, 0) / 1e6);
  const parse = seconds(heapMb, "-e", PARSE_LINES, ...paths);
  const score = seconds(heapMb, CLI, "score", join(dir, "out"));
  const { graded } = JSON.parse(readFileSync(join(dir, "out/summary.json"), "utf8")).attempts;
  if (graded !== attempts) throw new Error(`only ${graded} of ${attempts} attempts were graded`);
  rmSync(dir, { recursive: true });
  return { megabytes, parse, score };
}

function seconds(heapMb, ...args) {
  const start = performance.now();
  const { status, signal, stderr } = spawnSync(process.execPath, [`--max-old-space-size=${heapMb}`, ...args], { env });
  if (status !== 0) throw new Error(`a measured process ended with ${signal ?? status}: ${stderr}`);
  return (performance.now() - start) / 1000;
}

function row(work, limit, time, base) {
  const ratio = Math.round((time / base) * 100) / 100;
  const detail = `${time.toFixed(1)} s against ${base.toFixed(1)} s`;
  console.log(JSON.stringify({ work, target: `at most ${limit}×`, ratio, met: time / base <= limit, detail }));
}
