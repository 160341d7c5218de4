import { makePayloadProbes } from "../attack/payloads/index.ts";
import type { GatherOptions } from "../gather-options.ts";
import type { Probe } from "../probe.ts";
import type { ProbeRunner } from "../runner.ts";
import type { Target } from "../target.ts";
import { readChangeSource } from "../targets/change-source.ts";

/** Makes the probes of the built-in attacker, which may use the runner to try inputs first. */
export async function makeBuiltInProbes(
  target: Target,
  _runner: ProbeRunner,
  options: GatherOptions,
): Promise<Probe[]> {
  const { change, requirements, seed } = options;
  const read = (file: string) => readChangeSource(change, "after", file);
  return makePayloadProbes(target, { requirements, seed, fileSource: read(target.file) ?? target.source, read });
}
