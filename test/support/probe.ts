import type { TestContext } from "vitest";
import { type ExecutorOptions, openExecutor } from "../../src/verify/execute/index.ts";
import type { RunOptions } from "../../src/verify/execute/run.ts";
import type { TracedTarget } from "../../src/verify/execute/runtime.ts";
import type { Probe, ProbeData } from "../../src/verify/probe.ts";
import { resolveTarget } from "../../src/verify/targets/index.ts";
import type { Trace } from "../../src/verify/trace.ts";
import { needProgram } from "./needs.ts";
import { type Files, scratch } from "./project.ts";

/** `{ target: "notes.py::read", args: ["x"] }` is a data probe, and `{ target, script: "…" }` a script probe. */
export type ProbeSketch = { target: string } & (
  | Partial<ProbeData>
  | { script: string; extension?: "py" | "mjs" | "cjs" }
);

export function probeOf(sketch: Probe | ProbeSketch): Probe {
  if ("form" in sketch) return sketch;
  const { target, ...rest } = sketch;
  const head = { id: "test", target, origin: "test" };
  if (!("script" in rest))
    return { ...head, form: "data", data: { args: [], kwargs: {}, files: {}, env: {}, ...rest } };
  return {
    ...head,
    form: "script",
    extension: rest.extension ?? (target.includes(".py::") ? "py" : "mjs"),
    source: rest.script,
  };
}

/** Runs one probe in the real sandbox, on a project of these files. The tracers come from dist, so build first. */
export async function traceOf(
  context: TestContext,
  files: Files,
  sketch: Probe | ProbeSketch,
  options: RunOptions & Partial<ExecutorOptions> = {},
): Promise<Trace> {
  const probe = probeOf(sketch);
  const target = await targetIn(files, probe.target);
  needProgram(context, "bwrap", ...(target.language === "python" ? ["python3"] : []));
  const tree = { root: options.root ?? scratch(files), files: Object.keys(files), edits: [] };
  const executor = openExecutor({ ...tree, sandbox: "bwrap", targets: [target], ...options });
  try {
    return await executor.run(probe, target, options);
  } finally {
    await executor.close();
  }
}

/** A name that the file lacks gets the whole file as its span, and is left for the tracer to report. */
export async function targetIn(files: Files, ref: string): Promise<TracedTarget> {
  const [file = "", name = ""] = ref.split("::");
  const source = Buffer.from(files[file] ?? "").toString();
  const language = file.endsWith(".py") ? "python" : "javascript";
  return (await resolveTarget(ref, source)) ?? { file, name, language, lines: [1, source.split("\n").length] };
}
