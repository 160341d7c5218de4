// The baselines' program: `node main.js NAME SEED LIST`, in the workspace, with the prompt on stdin.
// LIST is a JSON file of the paths in scope. Nothing imported here may load a package: it starts once an attempt.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import type { Baseline } from "./adapter.ts";
import { answerOf } from "./answer.ts";
import { findingsIn } from "./findings.ts";
import { portionOf } from "./portion.ts";
import { requestOf } from "./request.ts";
import { trajectoryOf } from "./trajectory.ts";
import { readTextFile } from "./workspace.ts";

const [name, seed, list] = process.argv.slice(2) as [Baseline, string, string];
const prompt = await text(process.stdin);
const request = requestOf(prompt);
const files = (JSON.parse(readFileSync(list, "utf8")) as string[]).map(readTextFile);
const readings =
  name === "thorough" ? files.map((file) => ({ ...file, shown: file.lines.length })) : portionOf(files, Number(seed));
const answer = answerOf(name, readings, findingsIn(readings).slice(0, request.maxFindings), request.json);
process.stdout.write(`${JSON.stringify(trajectoryOf(name, prompt, readings, answer), null, 1)}\n`);
