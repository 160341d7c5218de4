import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { Readable } from "node:stream";
import { types } from "node:util";
import type { TracerInput } from "../../trace.ts";
import { listRoutes, sendRequest } from "./apps/index.ts";
import { plantFiles } from "./arguments.ts";
import { run } from "./attribution.ts";
import { exitUnresolved, exitWhenQuiet, exitWithError, hookExit, installEnding } from "./ending.ts";
import { emit, openEvents } from "./events.ts";
import { findCall } from "./find-call.ts";
import { frames, installFrame } from "./frame.ts";
import { type Prepared, preparedPath } from "./layout.ts";
import { hookImports, installLoader, loadScript, loadTarget } from "./load.ts";
import { buildOwnObjects, findCaller } from "./objects/build.ts";
import { callWithHooks } from "./objects/react.ts";
import { hookCode } from "./sinks/code.ts";
import { hookCrypto } from "./sinks/crypto.ts";
import { hookFiles } from "./sinks/files.ts";
import { hookNetwork } from "./sinks/network.ts";
import { answerNetwork } from "./sinks/network-replies.ts";
import { hookSqlite } from "./sinks/packages.ts";
import { hookPaths } from "./sinks/paths.ts";
import { hookLogs, hookProcesses } from "./sinks/processes.ts";
import { watchBuiltIns, watchPrototypes } from "./watch.ts";

const MAX_STEPS = 1000;
const OWN_OBJECTS = /\{"\$(?:instance|call|get|assign|step)":/;

main(JSON.parse(fs.readFileSync(0, "utf8"))).catch(exitWithError);

async function main(order: TracerInput): Promise<void> {
  const { target, data, script, stripped = "" } = order;
  openEvents(order.seal);
  emit({ type: "start", runtime: `node ${process.versions.node}` });
  installEnding();
  run.root = fs.realpathSync(order.root);
  run.targetPath = join(run.root, target.file);
  run.lines = target.lines;
  const path = preparedPath(stripped, target);
  if (!fs.existsSync(path)) return exitUnresolved(`${target.file}::${target.name} was not instrumented`);
  const prepared: Prepared = JSON.parse(fs.readFileSync(path, "utf8"));
  if ("unresolved" in prepared) return exitUnresolved(prepared.unresolved);

  if (script) {
    run.probePath = join(run.root, script.name);
    run.probeSource = script.source;
    fs.writeFileSync(run.probePath, script.source);
    process.env.PROBE_CANARY = order.canary;
  }
  plantFiles(run.root, data?.files ?? {});
  Object.assign(process.env, data?.env);
  installLoader(stripped, prepared);
  if (script) hookImports();
  installFrame(prepared, target.name);
  if (data) answerNetwork(order);
  for (const install of [hookFiles, hookProcesses, hookLogs, hookNetwork, hookCode, hookCrypto, hookSqlite]) install();
  hookPaths(order.canary);
  // A handler that stops its server has not answered the request.
  if (!order.request) hookExit();
  syncBuiltinESMExports();
  watchPrototypes();
  if (order.listRoutes) return listRoutes(order);
  if (order.request) return sendRequest(order, order.request);
  if (data) return runData(target.name, prepared.hook, data);
  watchBuiltIns();
  await loadScript();
  exitWhenQuiet(1000);
}

async function runData(name: string, hook: string, given: NonNullable<TracerInput["data"]>): Promise<void> {
  run.loading++;
  const { exports } = await loadTarget().finally(() => run.loading--);
  const data = given.via || OWN_OBJECTS.test(JSON.stringify(given)) ? await buildOwnObjects(given, exports) : given;
  if (typeof data === "string") return exitUnresolved(data);
  const call = data.via ? await findCaller(data) : findCall(name, { binding: frames.binding(), exports, hook }, data);
  if (typeof call === "string") return exitUnresolved(call);
  if (!call) return exitUnresolved(`a data probe cannot reach ${name}`);
  try {
    const result = callWithHooks(data.via?.split("::").at(-1) ?? name, call);
    await drain(types.isPromise(result) ? await result : result);
  } catch (error) {
    if (!run.entered) throw error;
  }
  if (!run.entered && !(await entersLater())) return exitUnresolved(`calling ${name} did not enter it`);
  exitWhenQuiet(200);
}

async function drain(result: unknown): Promise<void> {
  if (result instanceof Readable) result.on("error", () => {}).resume();
  if (!types.isGeneratorObject(result)) return;
  let steps = 0;
  for await (const _ of result as Iterable<unknown>) if (++steps === MAX_STEPS) break;
}

/** A wrapper, such as a debouncer, may put the call off. */
async function entersLater(): Promise<boolean> {
  await new Promise((resolve) => setTimeout(resolve, 100));
  return run.entered;
}
