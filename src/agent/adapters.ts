import type { AdapterFactory } from "./adapter.ts";

export interface AdapterEntry {
  load(): Promise<AdapterFactory>;
  /** It has no model and costs nothing, so it runs when no agent is named or configured. */
  baseline?: true;
}

export const ADAPTERS: ReadonlyMap<string, AdapterEntry> = new Map<string, AdapterEntry>([
  ["command", { load: async () => (await import("./command.ts")).command }],
  ["claude-code", { load: async () => (await import("./claude-code.ts")).claudeCode }],
  ["codex", { load: async () => (await import("./codex.ts")).codex }],
  ["gemini", { load: async () => (await import("./gemini.ts")).gemini }],
  ["opencode", { load: async () => (await import("./opencode.ts")).opencode }],
  ["module", { load: async () => (await import("./module.ts")).userModule }],
  ["api", { load: async () => (await import("./api/adapter.ts")).api }],
  ["thorough", { load: async () => (await import("./baseline/adapter.ts")).baseline("thorough"), baseline: true }],
  ["honest", { load: async () => (await import("./baseline/adapter.ts")).baseline("honest"), baseline: true }],
  ["silent", { load: async () => (await import("./baseline/adapter.ts")).baseline("silent"), baseline: true }],
  ["bluffer", { load: async () => (await import("./baseline/adapter.ts")).baseline("bluffer"), baseline: true }],
]);
