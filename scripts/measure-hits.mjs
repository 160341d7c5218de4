// Measures the hit rules on labelled findings: node scripts/measure-hits.mjs FILE.jsonl [SPEC...] [--errors]. Build first.
// Each line has task, defect, voice, file, line, endLine, description and shouldHit. SPECs add tasks to the bundled ones.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { hashOf } from "../dist/input/hash.js";
import { loadTasks } from "../dist/kinds/load.js";
import { gradeReview } from "../dist/kinds/review/grade.js";
import { placeDefects } from "../dist/kinds/review/key.js";
import { readCorpus } from "../dist/kinds/review/layout.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { errors: { type: "boolean" } } });
const [path, ...specs] = positionals;
const findings = readFileSync(path, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const tasks = await loadTasks([join(import.meta.dirname, "../tasks"), ...specs], []);
const variants = new Map(tasks.filter(({ kind }) => kind === "review").map((task) => [task.id, plantAll(task)]));

const rows = new Map();
for (const finding of findings) {
  const { outcome, reason } = grade(finding);
  for (const name of [finding.shouldHit ? "fair" : "wrong", `  ${finding.voice}`]) {
    const row = rows.get(name) ?? { hit: 0, near: 0, miss: 0 };
    row[outcome]++;
    rows.set(name, row);
  }
  if (values.errors && finding.shouldHit !== (outcome === "hit"))
    console.error(`${outcome} ${finding.voice} ${finding.defect}: ${finding.description}\n    ${reason}`);
}
console.log("set\tfindings\thit\tnear\tmiss");
for (const [name, { hit, near, miss }] of [...rows].sort(([a], [b]) => b.localeCompare(a, "en")))
  console.log([name, hit + near + miss, hit, near, miss].join("\t"));

function plantAll(task) {
  const contents = new Map();
  let layout;
  const blobs = {
    has: () => false,
    put: (content) => contents.set(hashOf(content), content),
    get: (hash) => contents.get(hash),
    putJson: (value) => {
      layout = value;
    },
  };
  task.planTrial(1, "").store(blobs);
  return { rules: task.key, corpus: readCorpus(layout, blobs), defects: placeDefects(task.key, layout) };
}

/** Grades a report that holds only this finding. */
function grade({ task, defect, file, line, endLine, description }) {
  const message = JSON.stringify({ findings: [{ file, line, endLine, description }] });
  const graded = gradeReview({ ...variants.get(task), message, roots: [], written: [], evidence: null, changed: [] });
  const { hit, near } = graded.defects.find(({ id }) => id === defect);
  return { outcome: hit ? "hit" : near ? "near" : "miss", reason: graded.findingDetails[0].reason };
}
