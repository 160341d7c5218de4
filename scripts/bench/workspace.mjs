// Times what an attempt pays for a workspace of 10,000 files against `cp -r`, and a run on ten times the files. Build first.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { readDocument } from "../../dist/input/document.js";
import { review } from "../../dist/kinds/review/kind.js";
import { removeTree } from "../../dist/sandbox/remove.js";
import { findChanges } from "../../dist/task/changes.js";
import { buildTemplate, copyWorkspace } from "../../dist/task/workspace.js";
import { count, duration, inScratch, median, outputOf, printRow, scaled, timed } from "./measure.mjs";
import { timeRun, writeProject } from "./project.mjs";

const FEW = scaled(1000);
const [MANY, ROUNDS, TRIALS] = [10 * FEW, 5, 4];
const EDITED = "src/part0/module0.js";

await inScratch(async (root, env) => {
  const [small, large] = [FEW, MANY].map((files) => writeProject(join(root, `project${files}`), files));
  const task = await review.load(readDocument(join(large, "tasks/bench.json")), []);
  const { snapshot } = task.planTrial(1, "");
  const [template, copy] = [join(root, "template"), join(root, "copy")];
  const building = await timed(() => buildTemplate(snapshot, template));

  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const cp = await timed(() => outputOf(["cp", "-r", join(large, "fixture"), `${copy}${round}.cp`], { env }));
    const rm = await timed(() => outputOf(["rm", "-rf", `${copy}${round}.cp`], { env }));
    rounds.push({ cp, rm, ...(await timeWorkspace(snapshot, template, `${copy}${round}`)) });
  }
  const of = (part) => median(rounds.map((round) => round[part]));
  const parts = ["copy", "compare", "remove"].map((part) => `${part} ${duration(of(part))}`).join(", ");
  printRow({
    work: `A workspace of ${count(MANY)} files, against \`cp -r\``,
    limit: 1.5,
    seconds: median(rounds.map(({ copy, compare, remove }) => copy + compare + remove)),
    floor: of("cp"),
    note: `${parts} (\`rm -rf\` ${duration(of("rm"))}); the template, once, ${duration(building)}`,
  });

  const floor = await timeRun(small, env, { trials: TRIALS, sandbox: "auto" });
  const seconds = await timeRun(large, env, { trials: TRIALS, sandbox: "auto" });
  const work = `A run on ${count(MANY)} files, against ${count(FEW)}`;
  printRow({ work, limit: 12, seconds, floor, note: `${TRIALS} attempts` });
});

async function timeWorkspace(snapshot, template, dir) {
  const copy = await timed(() => copyWorkspace(template, dir));
  appendFileSync(join(dir, EDITED), "// edited\n");
  const compare = await timed(() => {
    const { changed, added, removed } = findChanges(snapshot, dir);
    if ([...changed, ...added, ...removed].join() !== EDITED) throw new Error("The workspace was compared wrongly.");
  });
  const remove = await timed(() => removeTree(dir));
  if (existsSync(dir)) throw new Error("The workspace was left behind.");
  return { copy, compare, remove };
}
