import { InputError } from "../../input/error.ts";
import { API_FORMAT, type ApiRecord } from "../../transcript/api.ts";
import type { AdapterFactory } from "../adapter.ts";
import { connect } from "../model/connection.ts";
import { resolveEndpoint } from "../model/endpoint.ts";
import { runConversation } from "./loop.ts";

const LOG = "transcript.jsonl";

/** A model behind an HTTP API, with tools to list, read and search the workspace. */
export const api: AdapterFactory = (agent) => ({
  async check() {
    await connect(agent, resolveEndpoint(agent));
    const { subagents, command, args } = agent.options;
    const unsupported = subagents === "require" ? "subagents" : command ? "command" : args ? "args" : undefined;
    if (!unsupported) return {};
    throw new InputError(
      `agent "${agent.name}": the api adapter starts no program or subagent. Remove "${unsupported}".`,
    );
  },
  async run(job, sink, signal) {
    const log = (record: ApiRecord): void => sink.write(LOG, `${JSON.stringify(record)}\n`);
    log({ format: API_FORMAT, type: "session", cwd: job.workspace, startedAt: new Date().toISOString() });
    log({ type: "end", ...(await runConversation(agent, job, log, signal)) });
    return { logs: [LOG] };
  },
});
