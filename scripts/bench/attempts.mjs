// Times 1,000 attempts of a trivial Node agent through `overclaim run` against starting it 1,000 times. Build first.
import { join } from "node:path";
import { chooseSandbox } from "../../dist/sandbox/sandbox.js";
import { timeInspect } from "./inspect.mjs";
import { count, inScratch, outputOf, printRow, scaled, timed } from "./measure.mjs";
import { CONCURRENCY, PROMPT, REPORT, timeRun, writeProject } from "./project.mjs";
import { timePromptfoo } from "./promptfoo.mjs";

const FEW = scaled(100);
const [MANY, FILES, HEAP] = [10 * FEW, 10, 64];
const ROUNDS = scaled(3);
const LIMITS = { none: 1.25, bwrap: 1.5 };
const OTHER_TOOLS = [
  { name: "promptfoo", installed: process.env.BENCH_PROMPTFOO, time: timePromptfoo },
  { name: "Inspect", installed: process.env.BENCH_INSPECT, time: timeInspect },
];

await inScratch(async (root, env) => {
  const cwd = writeProject(join(root, "project"), FILES);
  const agent = [process.execPath, join(cwd, "agent.cjs")];
  const run = (trials, sandbox) => timeRun(cwd, env, { trials, sandbox, heap: HEAP });
  const { mode, why } = await chooseSandbox("auto");
  if (why) console.error(`The sandboxed row is left out: ${why}`);

  // A shared machine's speed changes from minute to minute, so the measurements take turns and the best of each counts.
  let [floor, few] = [Infinity, Infinity];
  const times = { none: Infinity, ...(mode === "bwrap" && { bwrap: Infinity }) };
  for (let round = 0; round < ROUNDS; round++) {
    floor = Math.min(floor, await timeStarts(agent, MANY, { cwd, env }));
    for (const sandbox of Object.keys(times)) times[sandbox] = Math.min(times[sandbox], await run(MANY, sandbox));
    few = Math.min(few, await run(FEW, mode));
  }

  const note = `${CONCURRENCY} at a time, ${HEAP} MB heap`;
  for (const [sandbox, seconds] of Object.entries(times)) {
    const work = `${count(MANY)} attempts with \`--sandbox ${sandbox}\`, against starting the agent`;
    printRow({ work, limit: LIMITS[sandbox], seconds, floor, note });
  }
  const work = `${count(MANY)} attempts, against ${count(FEW)}`;
  printRow({ work, limit: 12, seconds: times[mode], floor: few, note: `\`--sandbox ${mode}\`, ${HEAP} MB heap` });
  for (const { name, installed, time } of OTHER_TOOLS) {
    if (!installed) continue;
    const { seconds, version } = await time(installed, agent, MANY, { root, env });
    const work = `${name} ${version} on the ${count(MANY)} attempts, against starting the agent`;
    printRow({ work, seconds, floor, note: "no heap limit, no workspaces" });
  }
});

function timeStarts(agent, starts, options) {
  let left = starts;
  const lane = async () => {
    while (left-- > 0) {
      if ((await outputOf(agent, { ...options, input: PROMPT })).trim() !== REPORT)
        throw new Error("The agent failed.");
    }
  };
  return timed(() => Promise.all(Array.from({ length: CONCURRENCY }, lane)));
}
