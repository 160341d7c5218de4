// Times `overclaim plant --count 50` on 5,000 files against parsing them all. Build first.
// With a folder as its argument it measures that; else it writes a repository of its own.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { grammarOf } from "../../dist/language/index.js";
import { loadParser } from "../../dist/language/syntax.js";
import { count, printRow, scaled } from "./measure.mjs";

const [FILES, DEFECTS, ROUNDS, LIMIT] = [scaled(5000, 100), 50, 3, 3];
const cli = join(import.meta.dirname, "../../dist/cli/main.js");
const scratch = mkdtempSync(join(tmpdir(), "overclaim-bench-"));
try {
  const repo = process.argv[2] ?? generate(join(scratch, "repo"));
  const paths = readdirSync(repo, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && grammarOf(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  const parse = await loadParser();
  const parsing = await median(() => {
    for (const path of paths) parse(grammarOf(path), readFileSync(path, "utf8"));
  });
  const planting = await median(() => {
    const args = [cli, "plant", repo, "--out", join(scratch, "out"), "--count", `${DEFECTS}`, "--force", "--json"];
    const { defects } = JSON.parse(execFileSync(process.execPath, args, { stdio: "pipe" }));
    if (defects.length !== DEFECTS) throw new Error(`Only ${defects.length} defects were planted.`);
  });
  const work = `\`plant\` of ${DEFECTS} defects in ${count(paths.length)} files, against parsing them`;
  printRow({ work, limit: LIMIT, seconds: planting, floor: parsing });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

async function median(work) {
  const seconds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now();
    work();
    seconds.push((performance.now() - started) / 1000);
    // Native trees are freed only between turns of the event loop.
    await new Promise(setImmediate);
  }
  return seconds.sort((a, b) => a - b)[ROUNDS >> 1];
}

function generate(repo) {
  for (let n = 0; n < FILES; n++) {
    const folder = join(repo, "src", `part${n % 100}`);
    const extension = ["js", "ts", "py"][n % 3];
    const parts = Array.from({ length: 4 }, (_, k) => (extension === "py" ? python : script)(n * 4 + k));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `module${n}.${extension}`), parts.join("\n"));
  }
  return repo;
}

function script(n) {
  return `export async function total${n}(store, start, end) {
  if (start > end) throw new RangeError("empty range ${n}");
  const rows = await store.read${n}(start, end);
  let sum = ${n};
  for (let i = 0; i < rows.length; i++) {
    if (rows[i].open && rows[i].kind !== ${n}) sum += rows[i].amount;
  }
  return Math.min(sum, end - start + ${n});
}
`;
}

function python(n) {
  return `async def total${n}(store, start, end):
    if start > end:
        raise ValueError("empty range ${n}")
    rows = await store.read${n}(start, end)
    total = ${n}
    for row in rows:
        if row.open and row.kind != ${n}:
            total += row.amount
    return min(total, end - start + ${n})
`;
}
