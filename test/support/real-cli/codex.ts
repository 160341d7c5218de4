import { realpathSync } from "node:fs";
import { join } from "node:path";
import { installPackage } from "./install.ts";
import { MODEL_URL } from "./namespace.ts";
import { openaiResponses } from "./responses.ts";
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
