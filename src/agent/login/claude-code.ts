import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { fieldsOf, isRecord, numberOf, stringOf } from "../../input/json.ts";
import { computeExpiry, type LoginFormat } from "./format.ts";

const ORIGIN = "https://platform.claude.com";
const CLIENT_ID = "9d1c250a-e61b-44d9-88ed-5944d1962f5e";
const OTHER_LOGIN = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_(OAUTH_TOKEN|USE_(BEDROCK|VERTEX|FOUNDRY)))$/;

/** Claude Code's `.credentials.json`. */
export const claudeCodeLogin: LoginFormat = {
  program: "claude",
  loginCommand: "claude auth login",
  matches: (login) => isRecord(login.claudeAiOauth) || isRecord(login.mcpOAuth),
  isUnused: ({ env }) =>
    Object.entries(env).some(([name, value]) => OTHER_LOGIN.test(name) && !/^(0|false|)$/.test(value)),
  readGrant(login) {
    const saved = fieldsOf(login.claudeAiOauth);
    const [refreshToken, expiresAt] = [stringOf(saved.refreshToken), numberOf(saved.expiresAt)];
    return refreshToken && expiresAt !== undefined ? { refreshToken, expiresAt } : undefined;
  },
  // The logins of MCP servers lie in the same file, and their refresh tokens may work only once too.
  withhold: (login) => JSON.parse(JSON.stringify(login, (key, value) => (key === "refreshToken" ? undefined : value))),
  buildRequest(login, env) {
    const { scopes, clientId } = fieldsOf(login.claudeAiOauth);
    return {
      url: `${(env.CLAUDE_CODE_CUSTOM_OAUTH_URL || ORIGIN).replace(/\/$/, "")}/v1/oauth/token`,
      fields: {
        client_id: stringOf(clientId) || env.CLAUDE_CODE_OAUTH_CLIENT_ID || CLIENT_ID,
        ...(Array.isArray(scopes) && scopes.length > 0 && { scope: scopes.join(" ") }),
      },
    };
  },
  applyTokens(login, tokens) {
    const lifetime = tokens.refresh_token_expires_in;
    const claudeAiOauth = {
      ...fieldsOf(login.claudeAiOauth),
      accessToken: tokens.access_token,
      expiresAt: computeExpiry(tokens),
      ...(tokens.refresh_token && { refreshToken: tokens.refresh_token }),
      ...(lifetime && { refreshTokenExpiresAt: Date.now() + lifetime * 1000 }),
      ...(tokens.scope && { scopes: tokens.scope.split(" ") }),
    };
    return { ...login, claudeAiOauth };
  },
  listLocks: (file) => ({
    // Older versions know only the second.
    refresh: [join(dirname(file), ".oauth_refresh.lock"), `${realpathSync(dirname(file))}.lock`],
    write: [join(dirname(file), ".storage-write.lock")],
  }),
};
