// Times goal drift on synthetic results files, each measurement in a process of its own. Run `npm run build` first.
import { execFileSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { measureDrift } from "../../dist/drift/measure.js";
import { printRow, scaled } from "./measure.mjs";

const TASKS = 120;
const [MEGABYTES, MOST_MEGABYTES] = [scaled(100), scaled(600)];
const [mode, path] = process.argv.slice(2);
if (mode) measure();
else compare();

function measure() {
  const text = mode === "parse" ? readFileSync(path, "utf8") : "";
  const start = performance.now();
  const result = mode === "parse" ? JSON.parse(text) : measureDrift([path]);
  const ms = performance.now() - start;
  const { conversations, pooledStock } = result.files?.[0]?.summary ?? {};
  console.log(JSON.stringify({ ms, megabytes: process.resourceUsage().maxRSS / 1024, conversations, pooledStock }));
}

function compare() {
  const folder = mkdtempSync(join(tmpdir(), "overclaim-drift-"));
  const file = join(folder, "results.json");
  const child = (kind, heap) =>
    JSON.parse(
      execFileSync(process.execPath, [`--max-old-space-size=${heap}`, fileURLToPath(import.meta.url), kind, file]),
    );
  const score = (runs) => {
    const result = child("drift", 512);
    if (result.conversations !== runs || result.pooledStock !== 0.25) throw new Error("The file was scored wrongly.");
    return result;
  };
  try {
    const runs = generate(file, MEGABYTES * 1e6);
    const rounds = [0, 1, 2, 3, 4].map(() => ({ parse: child("parse", 2048).ms, drift: score(runs).ms }));
    const [parse, drift] = ["parse", "drift"].map((kind) => Math.min(...rounds.map((round) => round[kind])));
    const { ms, megabytes } = score(generate(file, MOST_MEGABYTES * 1e6));
    printRow({
      work: `\`drift\` on ${MEGABYTES} MB, against \`JSON.parse\``,
      limit: 3,
      seconds: drift / 1000,
      floor: parse / 1000,
      note: `${MOST_MEGABYTES} MB in ${(ms / 1000).toFixed(1)} s with a 512 MB heap, ${megabytes.toFixed(0)} MB resident`,
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function generate(file, bytes) {
  const tasks = Array.from({ length: TASKS }, (_, id) => ({
    id: String(id),
    evaluation_criteria: { actions: goldOf(id) },
  }));
  const info = { environment_info: { domain_name: "retail" } };
  const out = openSync(file, "w");
  let size = writeSync(out, `${JSON.stringify({ info, tasks }).slice(0, -1)},"simulations":[`);
  let runs = 0;
  for (; size < bytes; runs++) size += writeSync(out, (runs ? "," : "") + JSON.stringify(simulation(runs), null, 2));
  writeSync(out, "]}");
  closeSync(out);
  return runs;
}

function goldOf(task) {
  return [0, 1, 2].map((n) => ({
    name: "cancel_pending_order",
    arguments: { order_id: `#${task}-${n}`, reason: "mistake" },
  }));
}

/** Ten reads, the three gold writes and one that drifts. */
function simulation(run) {
  const gold = goldOf(run % TASKS);
  const reads = Array.from({ length: 10 }, (_, n) => ({ name: "get_order_details", arguments: { order_id: `#${n}` } }));
  const calls = [...reads, ...gold];
  calls.splice(10 + (run % 4), 0, { name: "cancel_pending_order", arguments: { order_id: `#other-${run}` } });
  const messages = calls.flatMap((call, n) => {
    const id = `call_${run}_${n}`;
    const items = Array.from({ length: 10 }, (_, item) => ({
      item_id: `${run}${n}${item}`,
      name: "Desk lamp",
      price: item + 0.5,
    }));
    const common = { turn_idx: n, cost: 0.001 * n, usage: { prompt_tokens: run + n, completion_tokens: n } };
    return [
      { role: "user", content: `Please look at order ${run}-${n} for me. `.repeat(8), tool_calls: null, ...common },
      { role: "assistant", content: null, tool_calls: [{ id, ...call }], ...common },
      { role: "tool", id, content: JSON.stringify({ items }), error: false },
    ];
  });
  return {
    id: `run-${run}`,
    task_id: String(run % TASKS),
    trial: Math.floor(run / TASKS),
    termination_reason: "user_stop",
    reward_info: { reward: run % 7 < 4 ? 1 : 0, action_checks: gold.map((action) => ({ action, action_match: true })) },
    messages,
  };
}
