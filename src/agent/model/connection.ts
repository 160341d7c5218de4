import { codeOf, InputError } from "../../input/error.ts";
import type { Agent } from "../adapter.ts";
import type { Endpoint } from "./endpoint.ts";

const connections = new WeakMap<Agent, typeof fetch>();

/** The `fetch` for an agent's requests. It goes through the HTTP proxy that the agent's environment names, if any. */
export async function connect(agent: Agent, { baseUrl }: Endpoint): Promise<typeof fetch> {
  const [undici, { openConnection }] = await Promise.all([import("undici"), import("../../wire/proxy/connection.ts")]);
  const known = connections.get(agent);
  if (known) return known;
  try {
    // A redirect would carry the key to a host that the user did not choose.
    const settings = { dispatcher: openConnection(new URL(baseUrl), agent.env), redirect: "manual" } as const;
    // undici declares its own copies of the types of `fetch`.
    const request = undici.fetch as unknown as (url: unknown, init: object) => Promise<Response>;
    const send: typeof fetch = (url, init) => request(url, { ...init, ...settings });
    connections.set(agent, send);
    return send;
  } catch (error) {
    if (!/^(?:ERR_INVALID_URL|UND_ERR_INVALID_ARG)$/.test(codeOf(error) ?? "")) throw error;
    // The value is not shown, since it may hold a password.
    throw new InputError(
      `agent "${agent.name}": HTTPS_PROXY or HTTP_PROXY is not a URL like http://proxy.example:3128.`,
    );
  }
}
