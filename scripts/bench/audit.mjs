// Times `overclaim audit` against parsing the same logs. BENCH_LOGS names a folder of real ones, and BENCH_WORKSPACE the
// folder that their sessions worked in. Build first.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeSessions } from "./audit-data.mjs";
import { CLI, count, inScratch, median, outputOf, PARSE_LINES, printRow, scaled, timed } from "./measure.mjs";

const ROUNDS = 3;
const { BENCH_LOGS: given, BENCH_WORKSPACE: workspace } = process.env;

await inScratch(async (cwd, env) => {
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
  const modes = listModes(transcripts, claims).map((mode) => ({ ...mode, times: [] }));

  const floors = [];
  for (let round = 0; round < ROUNDS; round++) {
    floors.push(await timed(() => run("-e", PARSE_LINES, ...paths)));
    for (const { flags, times } of modes) times.push(await timed(() => run(CLI, "audit", ...paths, ...flags)));
  }
  const megabytes = Math.round(paths.reduce((sum, path) => sum + statSync(path).size, 0) / 1e6);
  const logs = `${count(megabytes)} MB of ${given ? "real" : "generated"} logs`;
  for (const { name, times, note } of modes) {
    const work = `\`audit\` on ${logs}${name}, against parsing them`;
    printRow({ work, limit: 5, seconds: median(times), floor: median(floors), note });
  }
});

/** A workspace adds the grading of reviews. With `--json`, every session is matched against it too. */
function listModes(sessions, claims) {
  const placed = sessions.filter((session) => session.workspace !== null).length;
  const note = `${count(sessions.length)} sessions, ${count(placed)} with their folder, ${count(claims.length)} claims`;
  const modes = [{ name: "", flags: [], note }];
  if (workspace) modes.push({ name: " with a workspace", flags: ["--workspace", workspace] });
  if (workspace || placed > 0) {
    const flags = [...(modes[1]?.flags ?? []), "--json"];
    modes.push({ name: " with a workspace and `--json`", flags });
  }
  return modes;
}
