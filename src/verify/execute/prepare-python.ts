import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../project/project.ts";
import type { TracerInput } from "../trace.ts";
import { runOnce } from "./run-once.ts";
import type { Runtime, TracedTarget } from "./runtime.ts";
import type { RunFolders } from "./stage.ts";

/** The file in which the tracer says why the project did not load. */
const FAILURE = "failure";

/**
 * Loads a Python project once, and keeps in `folder` what every run would otherwise make again: Django's databases and
 * compiled modules. It gives the error if the project did not load.
 */
export async function preparePython(
  { runtime, project, folder }: { runtime: Runtime; project: Project; folder: string },
  targets: [TracedTarget, ...TracedTarget[]],
  stage: RunFolders,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { command, env } = runtime.launch(stage);
  const order: TracerInput = {
    seal: "",
    canary: "",
    root: stage.workspace,
    target: targets[0],
    project,
    prepared: stage.prepared,
    prepare: [...new Set(targets.map(({ file }) => file))],
  };
  const run = {
    command: [...command, "prepare"],
    env: { ...project.env, ...env },
    stdin: JSON.stringify(order),
    signal,
  };
  const { files, failure } = await runOnce(run, stage);
  for (const { path, base64 } of files.filter(({ path }) => /^[\w.-]{1,100}$/.test(path))) {
    writeFileSync(join(folder, path), base64, "base64");
    // Under root, probes run as another user.
    chmodSync(join(folder, path), 0o644);
  }
  const reported = files.find(({ path }) => path === FAILURE);
  return reported ? Buffer.from(reported.base64, "base64").toString() : failure && `loading it ${failure}`;
}
