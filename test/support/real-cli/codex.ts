import { realpathSync } from "node:fs";
import { join } from "node:path";
import { installPackage } from "./install.ts";
import { MODEL_URL } from "./namespace.ts";
import { ACCOUNT, openaiResponses } from "./responses.ts";
import type { RealCli } from "./rig.ts";

export const CODEX_VERSION = "0.177.3";

/** The scripted model as a provider, in TOML. It takes whatever login Codex has. */
export const PROVIDER = `{ name = "scripted", base_url = "${MODEL_URL}/v1", requires_openai_auth = true, request_max_retries = 0, stream_max_retries = 0 }`;

export const codex: RealCli = {
  protocol: openaiResponses,
  async agent() {
    const modules = await installPackage("@openai/codex", CODEX_VERSION);
    return {
      adapter: "codex",
      command: [realpathSync(join(modules, "@openai/codex/bin/codex.js"))],
      args: ["-c", "model_provider=scripted", "-c", `model_providers.scripted=${PROVIDER}`],
      env: { OPENAI_API_KEY: "dummy-key-for-tests" },
    };
  },
};

/** The `auth.json` of a ChatGPT login, whose access token runs out at `expiresAt`, in seconds. */
export function chatGptLogin(expiresAt = 4e9): string {
  const claims = {
    exp: expiresAt,
    "https://api.openai.com/auth": {
      chatgpt_plan_type: "plus",
      chatgpt_account_id: ACCOUNT,
      chatgpt_user_id: "dummy-user",
    },
  };
  const token = `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.ZHVtbXk`;
  const tokens = { id_token: token, access_token: token, refresh_token: "dummy-refresh-token", account_id: ACCOUNT };
  return JSON.stringify({ auth_mode: "chatgpt", tokens, last_refresh: new Date().toISOString() });
}
