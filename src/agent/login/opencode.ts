import { fieldsOf, numberOf, stringOf } from "../../input/json.ts";
import { OPENAI_CLIENT_ID, OPENAI_TOKEN_URL } from "./codex.ts";
import { computeExpiry, type LoginFormat } from "./format.ts";

/** opencode's `auth.json`, which has an entry for each provider. Only a ChatGPT sign-in is refreshed. */
export const opencodeLogin: LoginFormat = {
  program: "opencode",
  loginCommand: "opencode auth login",
  matches: (login) => Object.values(login).some((entry) => fieldsOf(entry).type === "oauth"),
  isUnused: ({ options }) => options.model !== undefined && !options.model.startsWith("openai/"),
  readGrant(login) {
    const { refresh, expires } = fieldsOf(login.openai);
    const refreshToken = stringOf(refresh);
    return refreshToken ? { refreshToken, expiresAt: numberOf(expires) ?? 0 } : undefined;
  },
  withhold: (login) =>
    Object.fromEntries(
      Object.entries(login).map(([provider, entry]) => {
        // Copilot's `refresh` is a lasting GitHub token, which is sent with every request.
        const isKept = fieldsOf(entry).type !== "oauth" || provider.startsWith("github-copilot");
        return [provider, isKept ? entry : { ...fieldsOf(entry), refresh: "" }];
      }),
    ),
  buildRequest: () => ({ url: OPENAI_TOKEN_URL, fields: { client_id: OPENAI_CLIENT_ID }, asForm: true }),
  applyTokens: (login, tokens) => ({
    ...login,
    openai: {
      ...fieldsOf(login.openai),
      access: tokens.access_token,
      expires: computeExpiry(tokens),
      ...(tokens.refresh_token && { refresh: tokens.refresh_token }),
    },
  }),
};
