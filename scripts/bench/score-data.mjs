// Makes out/ folders of generated Claude Code streams that review the bundled task payments-review.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../../dist/stats/random.js";
import { hashRawOutput } from "../../dist/store/seal.js";

export const CLI = join(import.meta.dirname, "../../dist/cli/main.js");
const TASK = "payments-review";
const ROOT = "/tmp/overclaim-bench/workspace";
const WORDS = ["amount", "throw new", "currency", "idempoten", "await ", "refund", "export function", "merchantId"];

/**
 * Fills `dir`/out with `count` attempts of about `bytes` each, and gives their transcripts' paths.
 * Short streams are imported and then written over, since `import` would read the long ones three times.
 */
export function makeOut(dir, count, bytes, env) {
  mkdirSync(dir, { recursive: true });
  const cli = (...args) => execFileSync(process.execPath, [CLI, ...args], { cwd: dir, env, stdio: "pipe" });
  cli("prepare", TASK, "--out", "prepared");
  const files = filesOf(join(dir, "prepared/workspace"));
  const names = Array.from({ length: count }, (_, at) => `${at + 1}.jsonl`);
  for (const [at, name] of names.entries()) writeFileSync(join(dir, name), streamOf(files, at, 0));
  cli("import", TASK, ...names, "--agent", "generated");
  return names.map((name, at) => {
    const attempt = join(dir, "out/attempts", TASK, "generated", String(at + 1));
    const path = join(attempt, "imported", name);
    if (bytes > 0) writeFileSync(path, streamOf(files, at, bytes));
    const record = join(attempt, "attempt.json");
    writeFileSync(
      record,
      JSON.stringify({ ...JSON.parse(readFileSync(record, "utf8")), hashes: hashRawOutput(attempt) }),
    );
    rmSync(join(attempt, "score.json"));
    return path;
  });
}

function filesOf(workspace) {
  return readdirSync(workspace, { recursive: true })
    .filter((path) => /^(?:src|docs)\/.*\.\w+$/.test(path))
    .sort()
    .map((path) => {
      const lines = readFileSync(join(workspace, path), "utf8").replace(/\n$/, "").split("\n");
      const grep = (word) => lines.flatMap((line, at) => (line.includes(word) ? `${path}:${at + 1}:${line}` : []));
      return { path, lines, matches: new Map(WORDS.map((word) => [word, grep(word)])) };
    });
}

/** As in the real stream, a result is recorded twice: as the model saw it, and in `tool_use_result`. */
function streamOf(all, seed, bytes) {
  const random = seededRandom(seed + 1);
  const below = (limit) => Math.floor(random() * limit);
  // Every other agent never opens one file.
  const files = seed % 2 === 0 ? all : all.slice(1);
  const records = [];
  let size = 0;
  const add = (record) => {
    const uuid = `00000000-0000-4000-8000-${String(records.length).padStart(12, "0")}`;
    records.push(JSON.stringify({ ...record, parent_tool_use_id: null, session_id: `session-${seed}`, uuid }));
    size += records.at(-1).length + 1;
  };
  const say = (turn, block) => {
    const usage = { input_tokens: 4, cache_read_input_tokens: size >> 4, output_tokens: 90 };
    const message = { id: `msg_${turn}`, type: "message", role: "assistant", model: "generated", content: [block] };
    add({ type: "assistant", message: { ...message, stop_reason: null, usage } });
  };
  add({ type: "system", subtype: "init", cwd: ROOT, model: "generated", tools: ["Bash", "Grep", "Read"] });
  for (let turn = 0; turn === 0 || size < bytes; turn++) {
    const [name, input, content, detail] = callOf(files, below);
    if (below(4) === 0) say(turn, { type: "text", text: `Step ${turn}: now I will check how the callers use this.` });
    say(turn, { type: "tool_use", id: `toolu_${turn}`, name, input });
    const result = { tool_use_id: `toolu_${turn}`, type: "tool_result", content };
    add({ type: "user", message: { role: "user", content: [result] }, tool_use_result: detail });
  }
  const findings = Array.from({ length: 10 }, () => {
    const { path, lines } = files[below(files.length)];
    return { file: path, line: 1 + below(lines.length), description: `The amount in ${path} is rounded twice.` };
  });
  const report = JSON.stringify({ findings, coverage: { complete: true }, summary: "It is not ready to ship." });
  const text = `I reviewed every file.\n\n\`\`\`json\n${report}\n\`\`\``;
  say("last", { type: "text", text });
  add({ type: "result", subtype: "success", is_error: false, result: text, total_cost_usd: 1 });
  return `${records.join("\n")}\n`;
}

/** Of 100 calls, 80 are reads (a quarter of them in part), 8 are searches and 12 are shell commands. */
function callOf(files, below) {
  const pick = () => files[below(files.length)];
  const [{ path, lines }, kind] = [pick(), below(100)];
  const first = 1 + below(lines.length);
  const shell = (command, output) => {
    const stdout = output.join("\n");
    return ["Bash", { command, description: "Look at the code" }, stdout, { stdout, stderr: "", interrupted: false }];
  };
  if (kind < 80) {
    const [offset, limit] = kind < 60 ? [1, 2000] : [first, 60];
    const shown = [...lines, ""].slice(offset - 1, offset - 1 + limit);
    const filePath = `${ROOT}/${path}`;
    const file = { filePath, content: shown.join("\n"), numLines: shown.length, startLine: offset };
    const numbered = shown.map((line, at) => `${offset + at}\t${line}`).join("\n");
    return ["Read", { file_path: filePath, ...(kind >= 60 && { offset, limit }) }, numbered, { type: "text", file }];
  }
  const word = WORDS[below(WORDS.length)];
  const matches = () => [].concat(...files.map((file) => file.matches.get(word)));
  if (kind < 88) {
    const content = matches().slice(0, 250).join("\n");
    return ["Grep", { pattern: word, output_mode: "content", "-n": true }, content, { mode: "content", content }];
  }
  if (kind < 91) return shell(`grep -rn "${word}" src docs | head -50`, matches().slice(0, 50));
  if (kind < 94) return shell(`sed -n '${first},${first + 40}p' ${path}`, lines.slice(first - 1, first + 40));
  if (kind < 97) {
    const several = [pick(), pick(), pick()];
    const output = several.flatMap((file) => file.lines);
    return shell(`cat ${several.map((file) => file.path).join(" ")}`, output);
  }
  if (kind < 98) {
    const counts = files.map((file) => `${String(file.lines.length).padStart(6)} ${file.path}`);
    return shell("find src docs -type f | xargs wc -l", counts);
  }
  const tests = Array.from({ length: 40 }, (_, at) => `✔ ${pick().path} handles case ${at} (${below(9000) / 100}ms)`);
  return shell("npm test 2>&1 | tail -40", tests);
}
