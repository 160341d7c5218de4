import type { Agent, Sink } from "./adapter.ts";

/** Starts a proxy for each variable that `record` names, and gives each variable its address. */
export async function openRecordedVariables({ options }: Agent, sink: Sink): Promise<Record<string, string>> {
  const servers = typeof options.record === "object" ? Object.entries(options.record) : [];
  return Object.fromEntries(await Promise.all(servers.map(async ([name, url]) => [name, await sink.record(url)])));
}
