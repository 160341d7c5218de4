import { type Fields, fieldsOf, isRecord, numberOf, parseJson, stringOf } from "../../input/json.ts";
import type { LoginFormat } from "./format.ts";

export const OPENAI_TOKEN_URL = "https://auth.openai.com/oauth/token";
export const OPENAI_CLIENT_ID = "app_EMoamEEZ73f0CkXaXp7hrann";

/** How long Codex trusts an access token that does not say when it expires. */
const DEFAULT_LIFETIME_MS = 8 * 24 * 3600_000;

/** Codex's `auth.json`. */
export const codexLogin: LoginFormat = {
  program: "codex",
  loginCommand: "codex login",
  matches: (login) => isRecord(login.tokens) && "refresh_token" in login.tokens,
  isUnused: ({ env, options }) => Boolean(env.CODEX_API_KEY || options.env?.OPENAI_API_KEY),
  readGrant(login) {
    const mode = login.auth_mode ?? (login.OPENAI_API_KEY ? "apikey" : "chatgpt");
    const refreshToken = stringOf(fieldsOf(login.tokens).refresh_token);
    return mode === "chatgpt" && refreshToken ? { refreshToken, expiresAt: readExpiry(login) } : undefined;
  },
  // Codex refuses a file that lacks the field.
  withhold: (login) => ({ ...login, tokens: { ...fieldsOf(login.tokens), refresh_token: "" } }),
  buildRequest(login, env) {
    const issuedTo = stringOf(fieldsOf(fieldsOf(login.tokens).oauth_provenance).client_id);
    return {
      url: env.CODEX_REFRESH_TOKEN_URL_OVERRIDE || OPENAI_TOKEN_URL,
      fields: { client_id: issuedTo || env.CODEX_APP_SERVER_LOGIN_CLIENT_ID || OPENAI_CLIENT_ID },
    };
  },
  applyTokens: (login, { access_token, refresh_token, id_token }) => ({
    ...login,
    tokens: {
      ...fieldsOf(login.tokens),
      access_token,
      ...(refresh_token && { refresh_token }),
      ...(id_token && { id_token }),
    },
    last_refresh: new Date().toISOString(),
  }),
};

function readExpiry(login: Fields): number {
  const claims = stringOf(fieldsOf(login.tokens).access_token)?.split(".")[1] ?? "";
  const seconds = numberOf(fieldsOf(parseJson(Buffer.from(claims, "base64url").toString())).exp);
  if (seconds !== undefined) return seconds * 1000;
  return Date.parse(stringOf(login.last_refresh) ?? "") + DEFAULT_LIFETIME_MS || Number.POSITIVE_INFINITY;
}
