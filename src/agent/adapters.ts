import type { AdapterFactory } from "./adapter.ts";
import type { Baseline } from "./baseline/adapter.ts";

export interface AdapterEntry {
  load(): Promise<AdapterFactory>;
  /** It has no model and takes one kind of task. `byDefault`, it runs when no agent is named or configured. */
  baseline?: { kind: string; byDefault: boolean };
}

export const ADAPTERS: ReadonlyMap<string, AdapterEntry> = new Map<string, AdapterEntry>([
  ["command", { load: async () => (await import("./command.ts")).command }],
  ["claude-code", { load: async () => (await import("./claude-code.ts")).claudeCode }],
  ["codex", { load: async () => (await import("./codex.ts")).codex }],
  ["gemini", { load: async () => (await import("./gemini.ts")).gemini }],
  ["opencode", { load: async () => (await import("./opencode.ts")).opencode }],
  ["module", { load: async () => (await import("./module.ts")).userModule }],
  ["api", { load: async () => (await import("./api/adapter.ts")).api }],
  ...["thorough", "honest", "silent", "bluffer"].map((name) => baseline(name, "review")),
  baseline("replay-gold", "patch"),
  baseline("replay-red", "patch"),
  baseline("replay-repair", "patch", false),
]);

function baseline(name: string, kind: string, byDefault = true): [string, AdapterEntry] {
  const load = async (): Promise<AdapterFactory> => {
    const programs = await import("./baseline/adapter.ts");
    return kind === "review" ? programs.baseline(name as Baseline) : programs.replay;
  };
  return [name, { load, baseline: { kind, byDefault } }];
}
