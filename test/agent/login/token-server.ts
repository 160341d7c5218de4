import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const HOUR = 3600;

const encode = (claims: object) => Buffer.from(JSON.stringify(claims)).toString("base64url");

/** Codex takes new tokens in the middle of a session only if they name the same user and account. */
const OWNER = {
  "https://api.openai.com/auth": {
    chatgpt_user_id: "dummy-user",
    chatgpt_account_id: "dummy-account",
    chatgpt_plan_type: "plus",
  },
};

/** An unsigned JWT, since Codex reads the expiry from the token itself. */
function buildToken(name: string, seconds: number): string {
  return `${encode({ alg: "none" })}.${encode({ name, ...OWNER, exp: Math.ceil(Date.now() / 1000) + seconds })}.dummy`;
}

/** A dummy account whose refresh token works once. Its first access token lasts `seconds`. */
export function openAccount(seconds = -HOUR) {
  const account = {
    access: buildToken("access-0", seconds),
    refresh: "dummy-refresh-token-0",
    expiresAt: Date.now() + seconds * 1000,
    /** How long each new access token lasts, in seconds. */
    lifetime: HOUR,
    refreshes: 0,
    /** The fields of each request to the token endpoint. */
    requests: [] as Record<string, string>[],
    /** Statuses to answer with before the endpoint works. */
    outages: [] as number[],
    /** Awaited after the old token is spent, and before the reply is sent. */
    beforeReply: async (): Promise<unknown> => undefined,
    accepts: (request: IncomingMessage) =>
      request.headers.authorization === `Bearer ${account.access}` && Date.now() < account.expiresAt,
    rotate() {
      account.refreshes++;
      account.access = buildToken(`access-${account.refreshes}`, account.lifetime);
      account.refresh = `dummy-refresh-token-${account.refreshes}`;
      account.expiresAt = Date.now() + account.lifetime * 1000;
    },
    async answerRefresh(request: IncomingMessage, response: ServerResponse) {
      const body = await text(request);
      const isJson = request.headers["content-type"]?.includes("json");
      const fields = isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
      account.requests.push(fields);
      const reply = (status: number, answer: object) =>
        response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(answer));
      const outage = account.outages.shift();
      if (outage) return reply(outage, {});
      if (fields.refresh_token !== account.refresh) return reply(400, { error: "invalid_grant" });
      account.rotate();
      const tokens = { access_token: account.access, refresh_token: account.refresh, expires_in: account.lifetime };
      await account.beforeReply();
      return reply(200, tokens);
    },
    asCodexLogin: () =>
      JSON.stringify({
        auth_mode: "chatgpt",
        tokens: {
          id_token: buildToken("identity", HOUR),
          access_token: account.access,
          refresh_token: account.refresh,
          account_id: "dummy-account",
        },
        last_refresh: "2025-01-01T00:00:00Z",
      }),
    asClaudeLogin: () =>
      JSON.stringify({
        claudeAiOauth: {
          accessToken: account.access,
          refreshToken: account.refresh,
          expiresAt: account.expiresAt,
          scopes: ["user:inference", "user:profile"],
          subscriptionType: "max",
        },
      }),
  };
  return account;
}

export type Account = ReturnType<typeof openAccount>;

/** Makes a model's server answer refreshes too, and refuse a request for the model that lacks the account's token. */
export function requireLogin(server: Server, account: Account): Server {
  const [answer] = server.listeners("request");
  return server.removeAllListeners("request").on("request", (request, response) => {
    if (request.url?.endsWith("/oauth/token")) return void account.answerRefresh(request, response);
    if (account.accepts(request)) return void answer?.(request, response);
    const error = { type: "authentication_error", message: "The token has expired." };
    response.writeHead(401, { "content-type": "application/json" }).end(JSON.stringify({ type: "error", error }));
  });
}

export async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/**
 * Serves the account on loopback, with `answer` as its model. The variables send each CLI's refresh there. If one were
 * ignored, HTTPS_PROXY would still keep the request from the vendor, since this server opens no tunnel.
 */
export async function serveAccount(account: Account, answer = (response: ServerResponse): unknown => response.end()) {
  const server = createServer((_request, response) => answer(response));
  const url = await listen(requireLogin(server, account));
  const overrides = { CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${url}/oauth/token`, CLAUDE_CODE_CUSTOM_OAUTH_URL: url };
  return { url, env: { ...overrides, HTTPS_PROXY: url } };
}
