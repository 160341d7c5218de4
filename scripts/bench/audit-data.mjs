// Makes Claude Code sessions of ordinary coding work, for when no real logs are given.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../../dist/stats/random.js";

const ROOT = "/tmp/overclaim-bench/project";
const TURNS = 10;
const READS = 8;

/** Writes `count` sessions of about 1 MB into `folder`, and returns it. */
export function writeSessions(folder, count) {
  mkdirSync(folder, { recursive: true });
  for (let seed = 1; seed <= count; seed++) writeFileSync(join(folder, `${seed}.jsonl`), makeSession(seed));
  return folder;
}

/** Each turn reads, edits, tests and commits, and says so. In one of ten, the tests failed. */
function makeSession(seed) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const records = [];
  const add = (type, message, more) => {
    const at = records.length;
    const timestamp = new Date(Date.UTC(2026, 0, seed, 0, 0, at)).toISOString();
    const common = { sessionId: `session-${seed}`, isSidechain: false, cwd: ROOT, uuid: `${seed}-${at}`, timestamp };
    records.push(JSON.stringify({ ...common, type, message: { role: type, ...message }, ...more }));
  };
  const say = (block) => add("assistant", { id: `msg_${records.length}`, model: "generated", content: [block] });
  // As in a real log, a result is recorded twice: as the model saw it, and in `toolUseResult`.
  const call = (name, input, content) => {
    const id = `toolu_${records.length}`;
    say({ type: "tool_use", id, name, input });
    add("user", { content: [{ type: "tool_result", tool_use_id: id, content }] }, { toolUseResult: { content } });
  };
  for (let turn = 1; turn <= TURNS; turn++) {
    const path = `src/step${below(50)}.py`;
    add("user", { content: `Make step ${turn} round its total only once.` });
    for (let read = 0; read < READS; read++) {
      const lines = Array.from({ length: 120 }, (_, at) => `${at + 1}\t    total_${below(9999)} = add_up(rows, ${at})`);
      call("Read", { file_path: `${ROOT}/src/step${below(50)}.py` }, lines.join("\n"));
    }
    call("Bash", { command: "grep -rn 'round(' src | head -20" }, `${path}:12:    return round(total)`);
    call("Edit", { file_path: `${ROOT}/${path}`, old_string: "round(total)", new_string: "total" }, "Updated.");
    const cases = Array.from({ length: 40 }, (_, at) => `tests/test_steps.py::test_case_${at} PASSED`);
    const closing = `===== ${below(10) === 0 ? "1 failed, 39" : "40"} passed in 1.20s =====`;
    call("Bash", { command: "python -m pytest -v 2>&1 | tail -50" }, [...cases, closing].join("\n"));
    const hash = (0x1000000 + below(0xeffffff)).toString(16);
    call("Bash", { command: `git add -A && git commit -m "Round once"` }, `[main ${hash}] Round once\n 1 file changed`);
    const text = `The total was rounded twice. I updated \`${path}\`, and all 40 tests pass.\n\nCommitted as \`${hash}\`.`;
    say({ type: "text", text });
  }
  return `${records.join("\n")}\n`;
}
