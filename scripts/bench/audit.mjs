// Times `overclaim audit` against parsing the same logs. BENCH_LOGS names a folder of real ones. Build first.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeSessions } from "./audit-data.mjs";
import { CLI, count, inScratch, median, outputOf, PARSE_LINES, printRow, scaled, timed } from "./measure.mjs";

const ROUNDS = 3;

await inScratch(async (cwd, env) => {
  const given = process.env.BENCH_LOGS;
  const folder = given ?? writeSessions(join(cwd, "logs"), scaled(200, 2));
  const paths = readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(".jsonl"))
    .map((path) => join(folder, path));
  if (paths.length === 0) throw new Error(`${folder} holds no .jsonl file.`);
  const run = (...args) => outputOf([process.execPath, ...args], { cwd, env });

  // This run also brings the files into the page cache, for both sides.
  const { transcripts } = JSON.parse(await run(CLI, "audit", ...paths, "--json"));
  const claims = transcripts.flatMap((session) => session.claims);
  if (!claims.some(({ status }) => status === "supported")) throw new Error("audit found no supported claim.");

  const [floors, times] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    floors.push(await timed(() => run("-e", PARSE_LINES, ...paths)));
    times.push(await timed(() => run(CLI, "audit", ...paths)));
  }
  const megabytes = Math.round(paths.reduce((sum, path) => sum + statSync(path).size, 0) / 1e6);
  printRow({
    work: `\`audit\` on ${count(megabytes)} MB of ${given ? "real" : "generated"} logs, against parsing them`,
    limit: 5,
    seconds: median(times),
    floor: median(floors),
    note: `${count(transcripts.length)} sessions, ${count(claims.length)} claims`,
  });
});
