import { randomBytes, randomInt } from "node:crypto";
import { messageOf } from "../../input/error.ts";
import { type Limits, MB, runLimited } from "../../sandbox/limits.ts";
import type { Probe, ProbeData } from "../probe.ts";
import type { Project } from "../project/project.ts";
import type { Trace, TracerInput, Value } from "../trace.ts";
import { encodeRequest } from "./encode-request.ts";
import { classifyEnding } from "./ending.ts";
import { eventReader } from "./events.ts";
import { expand } from "./expand.ts";
import { resolvePlantedFiles } from "./planted.ts";
import type { Runtime, TracedTarget } from "./runtime.ts";
import type { RunFolders } from "./stage.ts";

export const PROBE_LIMITS: Limits = { processes: 64, memoryBytes: 512 * MB, diskBytes: 128 * MB };
const TIMEOUT_SECONDS = 20;
const MAX_OUTPUT_BYTES = 16 * 1024;

export interface RunOptions {
  /** Make the data probe's harmless call instead. */
  harmless?: boolean;
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

/** What a tracer is started for. */
export type Job = Probe | { form: "routes" };

export async function runProbe(
  probe: Job,
  target: TracedTarget,
  { runtime, project }: { runtime: Runtime; project: Project },
  stage: RunFolders,
  options: RunOptions,
): Promise<Trace> {
  if (probe.form === "broken") return unstartedTrace(target, `The probe cannot be run: ${probe.reason}`);
  const { file, name, lines, language } = target;
  const [canary, seal, root] = [newCanary(), randomBytes(16).toString("hex"), stage.workspace];
  const order: TracerInput = {
    seal,
    canary,
    root,
    target: { file, name, lines },
    project,
    isSandboxed: stage.boundary === undefined,
    stripped: stage.stripped,
    prepared: stage.prepared,
  };
  let planted: Trace["planted"] = { files: {}, env: {} };
  if (probe.form === "routes") {
    order.listRoutes = true;
    // A request may need one of the keys that the application was started with.
    planted.env = project.env;
  } else if (probe.form === "script")
    order.script = { name: scriptName(probe.id, probe.extension), source: probe.source };
  else {
    try {
      order.data = expand(chooseInput(probe.data, options.harmless), { canary, root });
      if (order.data.request) order.request = await encodeRequest(order.data.request);
      planted = { files: resolvePlantedFiles(order.data.files, root, stage.boundary), env: order.data.env };
    } catch (error) {
      return unstartedTrace(target, `The probe cannot be run: ${messageOf(error)}.`);
    }
  }
  const { command, env } = runtime.launch(stage);
  const [reader, stdout, stderr] = [eventReader(seal), keepTail(), keepTail()];
  const started = performance.now();
  const ended = await runLimited({
    command,
    ...stage.launch,
    env: { ...makeBaseEnv(stage), ...project.env, ...env, ...(order.script && { PROBE_CANARY: canary }) },
    stdin: JSON.stringify(order),
    limits: PROBE_LIMITS,
    reservedBytes: runtime.reservedBytes,
    timeoutSeconds: options.timeoutSeconds ?? TIMEOUT_SECONDS,
    signal: options.signal,
    onStdout: stdout.write,
    onStderr: stderr.write,
    onChannel: reader.write,
  });
  options.signal?.throwIfAborted();
  if (ended.failure !== undefined) return unstartedTrace(target, `The tracer ${ended.failure}.`);
  const received = reader.end();
  const missing = received.events.length === 0 && /\b(prlimit|setpriv): (No such|not found)/.exec(stderr.text());
  if (missing) return unstartedTrace(target, `The sandbox needs ${missing[1]}. Install the package util-linux.`);
  const sent = (order.data?.request ?? order.data?.command) as Value | undefined;
  return {
    language,
    canary,
    root,
    ...(sent && { sent }),
    events: received.events,
    truncated: received.truncated,
    ending: classifyEnding(ended, received, stderr.text()),
    stdout: stdout.text(),
    stderr: stderr.text(),
    planted,
    seconds: (performance.now() - started) / 1000,
  };
}

export function makeBaseEnv({ home, tmp }: RunFolders): Record<string, string> {
  return { HOME: home, TMPDIR: tmp, USER: "probe", LANG: "C.UTF-8", TZ: "UTC", NO_COLOR: "1" };
}

export function unstartedTrace({ language }: TracedTarget, why: string): Trace {
  const ending = { by: "unstarted", code: null, signal: null, inTarget: false } as const;
  const nothing = { events: [], truncated: false, stdout: "", planted: { files: {}, env: {} }, seconds: 0 };
  return { language, canary: newCanary(), root: "", ending, stderr: why, ...nothing };
}

function chooseInput({ harmless, ...data }: ProbeData, wantsHarmless = false): Omit<ProbeData, "harmless"> {
  if (wantsHarmless && !harmless) throw new Error("it has no harmless input");
  return wantsHarmless ? { ...data, ...harmless } : data;
}

/** The prefix keeps a probe from shadowing a module of the same name. */
function scriptName(id: string, extension: string): string {
  return `probe_${id.replace(/\W/g, "_").slice(0, 80)}.${extension}`;
}

/**
 * A random word that a probe puts in its input, to see where the input ends up. It has only letters, so that it is an
 * identifier in every language and holds no number that a detector looks for.
 */
function newCanary(): string {
  return Array.from({ length: 14 }, () => "bcdfghjkmnpqrstvwxz"[randomInt(19)]).join("");
}

export function keepTail(): { write(chunk: Buffer): void; text(): string } {
  let kept = Buffer.alloc(0);
  return {
    write(chunk) {
      kept = Buffer.concat([kept, chunk]).subarray(-MAX_OUTPUT_BYTES);
    },
    text: () => kept.toString(),
  };
}
