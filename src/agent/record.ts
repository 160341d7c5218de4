// The `record` option.
import { parseUpstream } from "../wire/proxy/route.ts";
import type { Agent, Sink } from "./adapter.ts";
import type { AgentOptions } from "./options.ts";
import { MASK } from "./secrets.ts";

const EXAMPLE = 'record: { OPENAI_BASE_URL: "https://api.openai.com/v1" }';

/** How an adapter takes the option: it finds the server itself, or it is given variables to set. */
export type RecordForm = "switch" | "variables";

/** Starts a proxy for each variable that `record` names, and gives each variable its address. */
export async function openRecordedVariables({ options }: Agent, sink: Sink): Promise<Record<string, string>> {
  const servers = typeof options.record === "object" ? Object.entries(options.record) : [];
  return Object.fromEntries(await Promise.all(servers.map(async ([name, url]) => [name, await sink.record(url)])));
}

/** A URL is not quoted, since it may hold a key. */
export function findRecordProblem({ record, adapter }: AgentOptions, form?: RecordForm): string | undefined {
  if (!record) return undefined;
  if (!form) return `the ${adapter} adapter writes its own transcript, and has nothing to record. Remove "record".`;
  if (form === "switch") {
    return record === true ? undefined : `the ${adapter} adapter finds its server itself. Write record: true.`;
  }
  if (record === true || Object.keys(record).length === 0) {
    return `"record" must name the variable from which the program reads its server's URL, as in ${EXAMPLE}.`;
  }
  for (const [name, url] of Object.entries(record)) {
    if (!/^[A-Za-z_]\w*$/.test(name)) return `each key of "record" must be a variable's name, as in ${EXAMPLE}.`;
    if (!parseUpstream(url)) return `"record" needs an http or https URL for ${name}, as in ${EXAMPLE}.`;
  }
  return undefined;
}

/** The option as it is stored and hashed: a URL's login and the values of its query are masked. */
export function maskRecordUrls(record: AgentOptions["record"]): AgentOptions["record"] {
  if (typeof record !== "object") return record || undefined;
  const mask = (url: string): string =>
    url.replace(/^(\w+:\/\/)[^/?#]*@/, `$1${MASK}@`).replace(/([?&][^?=&]*=)[^&]*/g, `$1${MASK}`);
  return Object.fromEntries(Object.entries(record).map(([name, url]) => [name, mask(url)]));
}
