import type { BuiltInProbes } from "../attack/built-in-probes.ts";
import { findExampleCalls } from "../attack/examples/index.ts";
import { findCheckedParameters } from "../attack/payloads/callers.ts";
import { makeOrdinaryProbes, makePayloadProbes, type PayloadOptions } from "../attack/payloads/index.ts";
import { makeRequestProbes, openApplication } from "../attack/requests/index.ts";
import { openSources } from "../attack/sources.ts";
import { measureLines } from "../decide/lines.ts";
import { isWorkingTrace } from "../decide/working.ts";
import type { ProbeRun } from "../evidence.ts";
import type { GatherOptions } from "../gather-options.ts";
import type { Probe } from "../probe.ts";
import type { ProbeRunner } from "../runner.ts";
import type { Target } from "../target.ts";
import { bindArguments } from "../targets/bind.ts";

/** Makes the probes of the built-in attacker, which uses the runner to try inputs first. */
export async function makeBuiltInProbes(
  target: Target,
  runner: ProbeRunner,
  options: GatherOptions,
): Promise<BuiltInProbes> {
  const requests = await makeRequestProbes(target, runner, options);
  return requests ?? makePayloadProbes(target, await toPayloadOptions(target, runner, options));
}

/**
 * Ordinary inputs for a target whose probes came from a file or a model, and did not show it working. Without them,
 * code that rightly refuses every hostile input could not be told from code that cannot run.
 */
export async function findOrdinaryProbes(
  target: Target,
  runs: ProbeRun[],
  runner: ProbeRunner,
  options: GatherOptions,
): Promise<Probe[]> {
  const traces = runs.flatMap(({ trace }) => trace ?? []);
  const isEntered = traces.some(({ events }) => events.some(({ type }) => type === "call"));
  if (!isEntered || (traces.some(isWorkingTrace) && measureLines(target, traces).missing.length === 0)) return [];
  const requests = await makeRequestProbes(target, runner, options);
  return requests?.ordinary ?? makeOrdinaryProbes(target, await toPayloadOptions(target, runner, options));
}

async function toPayloadOptions(
  target: Target,
  runner: ProbeRunner,
  { change, requirements, sandbox, seed }: GatherOptions,
): Promise<PayloadOptions> {
  const probe = { id: "ordinary", target: target.ref, origin: "payloads", form: "data" } as const;
  return {
    requirements,
    seed,
    files: change.files,
    sources: await openSources(change, target.language),
    run: (data) => runner.tryOut(bindArguments({ ...probe, data }, target), target),
    findMissedLines: (traces) => measureLines(target, traces).missing,
    findCheckedParameters: async (callee) =>
      findCheckedParameters(await openApplication(change, callee.language), callee),
    // An example runs without the mocks of its test, which only a sandbox makes safe.
    findExamples: async () => (sandbox === "none" ? [] : findExampleCalls(target, change)),
  };
}
