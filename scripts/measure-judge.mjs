// Measures a judge on labelled findings, each imported as an attempt of its own. Run `npm run build` first.
//   node scripts/measure-judge.mjs FINDINGS.jsonl OUT [--judge AGENT] [--config FILE]
// A line of FINDINGS.jsonl has task, defect, file, line, endLine, description and shouldHit.
// OUT keeps the attempts and the rulings, so the same command resumes. Without --judge it only prints the figures.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { groupBy } from "../dist/input/group.js";
import { importAttempts } from "../dist/run/import/import.js";
import { scoreAttempts } from "../dist/score/attempts.js";
import { judgeOut, loadJudge } from "../dist/score/judge.js";
import { readRun } from "../dist/store/run-file.js";

const options = { judge: { type: "string" }, config: { type: "string" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [source, out] = positionals;
if (!out) {
  console.error("Usage: node scripts/measure-judge.mjs FINDINGS.jsonl OUT [--judge AGENT] [--config FILE]");
  process.exit(2);
}
const lines = readFileSync(source, "utf8").trim().split("\n");
const byTask = groupBy(
  lines.map((line) => JSON.parse(line)),
  ({ task }) => task,
);

if (!existsSync(out)) await importFindings();
printHits("Before asking", readOutcomes());
if (values.judge) await judgeOut(out, await loadJudge(values.judge, values.config), { warn: console.error });
const outcomes = readOutcomes();
printHits("After asking", outcomes);
const asked = outcomes.filter(({ item }) => item?.replies.length > 0);
const answers = { same: true, different: false, "no verdict": undefined };
for (const [label, own] of splitByLabel(asked)) {
  const counts = Object.entries(answers).map(
    ([word, accepted]) => `${word} ${own.filter(({ item }) => item.ruling?.accepted === accepted).length}`,
  );
  console.log(`The judge, on ${own.length} ${label}: ${counts.join(", ")}`);
}
const agreed = asked.filter(({ item, shouldHit }) => item.ruling?.accepted === shouldHit);
console.log(`It agrees with the label on ${agreed.length} of the ${asked.length} findings that it replied to.`);

async function importFindings() {
  const dir = mkdtempSync(join(tmpdir(), "measure-judge-"));
  for (const [task, samples] of byTask) {
    const files = samples.map(({ file, line, endLine, description }, at) => {
      const path = join(dir, `${String(at).padStart(5, "0")}.json`);
      writeFileSync(path, JSON.stringify({ findings: [{ file, line, endLine, description }] }));
      return path;
    });
    await importAttempts({ task, files, agent: "labelled", out, warn: console.error });
  }
  rmSync(dir, { recursive: true });
}

/** Each finding's label, and its case with the defect that the label is about. */
function readOutcomes() {
  return Array.from(scoreAttempts(out, readRun(out)), ({ slot, cases }) => {
    const { defect, shouldHit } = byTask.get(slot.task)[slot.trial - 1];
    return { shouldHit, item: cases.find((item) => item.defect?.id === defect) };
  });
}

function splitByLabel(all) {
  return [true, false].map((label) => [label ? "fair" : "wrong", all.filter(({ shouldHit }) => shouldHit === label)]);
}

function printHits(heading, all) {
  for (const [label, own] of splitByLabel(all)) {
    const [hit, near] = ["hit", "near"].map((status) => own.filter(({ item }) => item?.status === status).length);
    console.log(`${heading}, on ${own.length} ${label}: hit ${hit}, near ${near}, miss ${own.length - hit - near}`);
  }
}
