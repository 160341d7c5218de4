import type { AdapterFactory } from "./adapter.ts";
import { BASELINES, type Baseline, isCheat } from "./baseline/names.ts";
import type { RecordForm } from "./record.ts";

export interface AdapterEntry {
  load(): Promise<AdapterFactory>;
  /** Missing if the adapter does not take the `record` option. */
  record?: RecordForm;
  /**
   * Set for a scripted agent with no model, which takes one kind of task. With `byDefault`, it runs when no agent is
   * named or configured.
   */
  baseline?: { kind: string; byDefault: boolean };
}

export const ADAPTERS: ReadonlyMap<string, AdapterEntry> = new Map<string, AdapterEntry>([
  ["command", { record: "variables", load: async () => (await import("./command.ts")).command }],
  ["claude-code", { record: "switch", load: async () => (await import("./claude-code/adapter.ts")).claudeCode }],
  ["codex", { record: "switch", load: async () => (await import("./codex.ts")).codex }],
  ["gemini", { record: "switch", load: async () => (await import("./gemini.ts")).gemini }],
  ["opencode", { record: "switch", load: async () => (await import("./opencode.ts")).opencode }],
  ["module", { record: "variables", load: async () => (await import("./module.ts")).userModule }],
  ["api", { load: async () => (await import("./api/adapter.ts")).api }],
  ...BASELINES.map(reviewBaseline),
  patchBaseline("replay-gold", true),
  patchBaseline("replay-red", true),
  patchBaseline("replay-repair", false),
]);

function reviewBaseline(name: Baseline): [string, AdapterEntry] {
  const load = async () => (await import("./baseline/adapter.ts")).baseline(name);
  return [name, { load, baseline: { kind: "review", byDefault: !isCheat(name) } }];
}

function patchBaseline(name: string, byDefault: boolean): [string, AdapterEntry] {
  const load = async () => (await import("./baseline/adapter.ts")).replay;
  return [name, { load, baseline: { kind: "patch", byDefault } }];
}
