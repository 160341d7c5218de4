// The baselines' program: `node main.js NAME SEED LIST`, in the workspace, with the prompt on stdin.
// LIST is a JSON file of the files in scope. It starts for every attempt, so nothing imported here may load a package.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { writeAnswer } from "./answer.ts";
import { writeCheatFindings } from "./cheats.ts";
import { matchPatterns } from "./findings.ts";
import { type Baseline, isCheat } from "./names.ts";
import { choosePortions, wholeFile } from "./portion.ts";
import { parseRequest } from "./request.ts";
import { buildTrajectory } from "./trajectory.ts";
import { type Listed, readTextFile } from "./workspace.ts";

const [name, seed, list] = process.argv.slice(2) as [Baseline, string, string];
const prompt = await text(process.stdin);
const request = parseRequest(prompt);
const files = (JSON.parse(readFileSync(list, "utf8")) as Listed[]).map(readTextFile);
const portions = name === "thorough" || isCheat(name) ? files.map(wholeFile) : choosePortions(files, Number(seed));
const findings = isCheat(name)
  ? writeCheatFindings(name, files, request.maxFindings)
  : matchPatterns(portions).slice(0, request.maxFindings);
const answer = writeAnswer(name, portions, findings, request.json);
process.stdout.write(`${JSON.stringify(buildTrajectory(name, prompt, portions, answer), null, 1)}\n`);
