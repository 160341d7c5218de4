import { realpathSync } from "node:fs";
import { join } from "node:path";
import { google } from "./google.ts";
import { installPackage } from "./install.ts";
import { MODEL_URL } from "./namespace.ts";
import type { RealCli } from "./rig.ts";

export const GEMINI_VERSION = "0.72.0";

export const gemini: RealCli = {
  protocol: google,
  async agent() {
    const modules = await installPackage("@google/gemini-cli", GEMINI_VERSION);
    return {
      adapter: "gemini",
      command: [realpathSync(join(modules, ".bin/gemini"))],
      model: "gemini-2.5-pro",
      env: { GOOGLE_GEMINI_BASE_URL: MODEL_URL, GEMINI_API_KEY: "dummy-key-for-tests" },
    };
  },
};
