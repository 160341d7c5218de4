import type { Agent } from "../agent/adapter.ts";
import type { SandboxMode } from "../sandbox/sandbox.ts";
import type { Change } from "./change.ts";
import type { Probe } from "./probe.ts";
import type { Settings } from "./project/settings.ts";
import type { Requirements } from "./requirements.ts";

export interface GatherOptions {
  change: Change;
  /** What the author was asked to do. Attackers and the judge see it. */
  task: string;
  requirements: Requirements;
  /** Default: what the `overclaim.verify.yaml` of the change says. Its requirements are added to those above. */
  settings?: Settings;
  /** Fixed probes, which run beside the attacker's. */
  probes: Probe[];
  /** What writes probes: the built-in payloads, a model, or nothing. */
  attacker: "payloads" | Agent | null;
  judge?: Agent;
  sandbox: SandboxMode;
  seed: number;
  maxTargets?: number;
  /** How many probes run side by side. */
  concurrency?: number;
  /** Called before probes are made for the changed functions, which on a large project takes a while. */
  onTargets?(count: number): void;
  onProgress?(done: number, total: number): void;
  signal?: AbortSignal;
}
