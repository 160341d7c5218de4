import { findExampleCalls } from "../attack/examples/index.ts";
import { makeOrdinaryProbes, makePayloadProbes, type PayloadOptions } from "../attack/payloads/index.ts";
import { makeRequestProbes } from "../attack/requests/index.ts";
import { openSources } from "../attack/sources.ts";
import { measureLines } from "../decide/lines.ts";
import type { ProbeRun } from "../evidence.ts";
import type { GatherOptions } from "../gather-options.ts";
import type { Probe } from "../probe.ts";
import type { ProbeRunner } from "../runner.ts";
import type { Target } from "../target.ts";
import { bindArguments } from "../targets/bind.ts";

/** Makes the probes of the built-in attacker, which uses the runner to try inputs first. */
export async function makeBuiltInProbes(target: Target, runner: ProbeRunner, options: GatherOptions): Promise<Probe[]> {
  const requests = await makeRequestProbes(target, runner, options);
  return requests ?? makePayloadProbes(target, await toPayloadOptions(target, runner, options));
}

/**
 * Ordinary inputs for a target whose probes came from a file or a model, and did not show it working. Without them,
 * code that rightly refuses every hostile input could not be told from code that cannot run.
 */
export async function findOrdinaryRuns(
  target: Target,
  runs: ProbeRun[],
  runner: ProbeRunner,
  options: GatherOptions,
): Promise<ProbeRun[]> {
  const traces = runs.flatMap(({ trace }) => trace ?? []);
  const returned = traces.filter(({ events }) => events.some(({ type }) => type === "return"));
  const isEntered = traces.some(({ events }) => events.some(({ type }) => type === "call"));
  if (!isEntered || (returned.length > 0 && measureLines(target, traces).missing.length === 0)) return [];
  const requests = (await makeRequestProbes(target, runner, options))?.filter(({ id }) =>
    /-ordinary(?:-\d+)?$/.test(id),
  );
  const probes = requests ?? (await makeOrdinaryProbes(target, await toPayloadOptions(target, runner, options)));
  return Promise.all(
    probes.map(async (probe) => ({ probe, trace: await runner.run(bindArguments(probe, target), target) })),
  );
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
    // An example runs without the mocks of its test, which only a sandbox makes safe.
    findExamples: async () => (sandbox === "none" ? [] : findExampleCalls(target, change)),
  };
}
