import { hostname } from "node:os";
import { join } from "node:path";
import { type ReadyAgent, selectAgents } from "../../agent/select.ts";
import { loadConfig } from "../../config/config.ts";
import { counted } from "../../input/words.ts";
import { chooseSandbox, type SandboxChoice } from "../../sandbox/sandbox.ts";
import type { Offer } from "../../store/queue-file.ts";
import { toStoredAgent } from "../inputs.ts";
import { openLocalDispatcher } from "../local/dispatcher.ts";
import { type ServeOptions, serve } from "./serve.ts";
import { connect, PASSWORD_VARIABLE } from "./server.ts";

const SPARE_TEMPLATES = 16;

/** How an agent is started, and with what keys, stays on the worker. */
const PRIVATE = ["command", "args", "env", "module", "expose", "baseUrl", "record"];

export interface WorkerOptions extends Pick<ServeOptions, "signal" | "say" | "warn" | "giveUp"> {
  url: string;
  config?: string;
  agents: string[];
  concurrency: number;
  sandbox: SandboxChoice;
  leaseSeconds: number;
}

/** Offers this machine's agents on a queue, and runs them by the same code as a local run. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const { signal, say, warn, giveUp, concurrency } = options;
  const config = await loadConfig(options.config);
  const { [PASSWORD_VARIABLE]: _password, ...env } = process.env;
  const agents = await selectAgents(options.agents, config, env);
  const sandbox = await chooseSandbox(
    options.sandbox,
    agents.map(({ agent }) => agent),
  );
  if (sandbox.why) warn(`agents run with no sandbox, so they could read other attempts: ${sandbox.why}`);
  const server = await connect(options.url, warn);
  const dispatcher = openLocalDispatcher({
    agents: agents.map((agent) => ({ ...agent, secrets: [...agent.secrets, ...server.secrets] })),
    sandbox: sandbox.mode,
    projects: [process.cwd(), config.dir],
    specs: [],
    hidden: [],
    spareTemplates: SPARE_TEMPLATES,
  });
  try {
    const offers = agents.map((agent) => toOffer(agent, sandbox.mode));
    const names = offers.map(({ name }) => name).join(", ");
    say(`Offering ${names} on ${server.shown}, ${counted(concurrency, "attempt")} at a time.`);
    await serve({
      server,
      dispatcher,
      signal,
      say,
      warn,
      giveUp,
      advert: { host: hostname(), slots: concurrency, agents: offers },
      dir: join(dispatcher.tempDir, "queue"),
      leaseMs: options.leaseSeconds * 1000,
    });
  } finally {
    server.close();
    await dispatcher.close();
  }
}

function toOffer(ready: ReadyAgent, sandbox: Offer["sandbox"]): Offer {
  const agent = toStoredAgent(ready);
  const options = Object.fromEntries(Object.entries(agent.options).filter(([key]) => !PRIVATE.includes(key)));
  return { ...agent, options, sandbox };
}
