// The same attempts through promptfoo, confined with no network and nothing writable but the scratch folder.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf, timed } from "./measure.mjs";
import { confineOffline } from "./offline.mjs";
import { CONCURRENCY, PROMPT } from "./project.mjs";

const QUIET = ["TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION"].map((name) => [`PROMPTFOO_DISABLE_${name}`, "1"]);

/** `installed` is a folder whose node_modules holds promptfoo. */
export async function timePromptfoo(installed, agent, attempts, { root, env }) {
  const { version } = JSON.parse(readFileSync(join(installed, "node_modules/promptfoo/package.json"), "utf8"));
  const config = {
    prompts: ["{{request}}"],
    providers: [`exec: ${agent.map((word) => `"${word}"`).join(" ")}`],
    tests: [{ vars: { request: PROMPT }, assert: [{ type: "contains", value: "src/part0/module0.js" }] }],
  };
  writeFileSync(join(root, "promptfooconfig.json"), JSON.stringify(config));
  const program = [
    process.execPath,
    join(installed, "node_modules/.bin/promptfoo"),
    "eval",
    "-c",
    "promptfooconfig.json",
  ];
  const flags = ["--no-cache", "--no-table", "--no-progress-bar", "-j", `${CONCURRENCY}`, "-o", "results.json"];
  const options = { cwd: root, env: { ...env, ...Object.fromEntries(QUIET), PROMPTFOO_CACHE_ENABLED: "false" } };
  const run = (repeat) => outputOf(confineOffline([...program, ...flags, "--repeat", `${repeat}`], root), options);
  // Its first run creates its database, which a user pays for only once.
  await run(1);
  const seconds = await timed(() => run(attempts));
  const { successes } = JSON.parse(readFileSync(join(root, "results.json"), "utf8")).results.stats;
  if (successes !== attempts) throw new Error(`promptfoo passed ${successes} of ${attempts} attempts.`);
  return { seconds, version };
}
