import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { resolveScope } from "../../task/scope.ts";
import type { AdapterFactory, Job, Outcome, Sink } from "../adapter.ts";
import { readDiffs } from "./diffs.ts";
import type { Baseline } from "./names.ts";
import { parseRequest } from "./request.ts";
import { listTextPaths } from "./workspace.ts";

/** A scripted review agent. It runs as a process, so that it goes through the same code as a real agent. */
export function baseline(name: Baseline): AdapterFactory {
  return () => ({
    async run(job, sink) {
      // The prompt's globs are expanded here, so that they mean what they do in a task.
      const list = join(job.state, "scope.json");
      const diffs = job.branches && (await readDiffs(job.workspace, job.branches.base));
      const paths = resolveScope(
        diffs ? [...diffs.keys()] : listTextPaths(job.workspace),
        parseRequest(job.prompt).scope,
      );
      writeFileSync(list, JSON.stringify(paths.map((path) => ({ path, diff: diffs?.get(path) }))));
      return start("main.js", [name, String(job.seed), list], job, sink);
    },
  });
}

/** A patch baseline. Its task hands it a reference patch in the prompt. */
export const replay: AdapterFactory = () => ({ run: (job, sink) => start("replay.js", [], job, sink) });

async function start(program: string, args: string[], job: Job, sink: Sink): Promise<Outcome> {
  const command = [process.execPath, join(import.meta.dirname, program), ...args];
  const exit = await sink.exec({ command, env: { HOME: job.state }, stdin: job.prompt });
  const logs = ["stdout.log"];
  if (exit.code === 0) return { logs };
  return { logs, failure: { cause: "process", message: `The baseline ${exit.description}. ${exit.stderr}`.trim() } };
}
