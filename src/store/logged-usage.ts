import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { tryOrUndefined } from "../input/error.ts";
import { compareText } from "../input/hash.ts";
import { readOutput } from "../transcript/output.ts";
import { sumTokens, type Tokens } from "../transcript/tokens.ts";
import { RECORD, roundFolder, SCORE, TRIES, WRITTEN } from "./attempts.ts";
import { TERMS } from "./try-terms.ts";

const NOT_LOGS = [RECORD, SCORE, TERMS, "stderr.log", `{${TRIES},${WRITTEN},rounds,judgements}/**`];

/** A try's folder is made before its workspace, so a run may stop before the agent has started. */
export function hasStarted(dir: string): boolean {
  return tryOrUndefined(() => readdirSync(dir))?.some((name) => name !== TRIES && name !== TERMS) ?? false;
}

/** What the output of a try with no record shows that it used, over all its rounds. */
export function readLoggedUsage(dir: string): Tokens | undefined {
  const folders = [dir];
  for (let round = 2; existsSync(join(dir, roundFolder(round))); round++) folders.push(join(dir, roundFolder(round)));
  return sumTokens(folders.map(readRoundUsage));
}

/** The logs are read together, as those of a finished attempt are. If that shows nothing, any one of them will do. */
function readRoundUsage(dir: string): Tokens | undefined {
  const names = glob.sync("**/*.{log,json,jsonl}", {
    cwd: dir,
    ignore: NOT_LOGS,
    followSymbolicLinks: false,
    suppressErrors: true,
  });
  names.sort((a, b) => Number(b === "stdout.log") - Number(a === "stdout.log") || compareText(a, b));
  const logs = names.map((name) => join(dir, name));
  for (const paths of [logs, ...logs.map((log) => [log])]) {
    const usage = tryOrUndefined(() => readOutput(paths).usage);
    if (usage) return usage;
  }
  return undefined;
}
