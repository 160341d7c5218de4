import { realpathSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { anthropic } from "./anthropic.ts";
import { installPackage } from "./install.ts";
import { MODEL_URL } from "./namespace.ts";
import type { RealCli } from "./rig.ts";

export const OPENCODE_VERSION = "1.19.5";

export const opencode: RealCli = {
  protocol: anthropic,
  async agent() {
    const cwd = await installPackage("opencode-ai", OPENCODE_VERSION);
    // The package's install script only links the program from this platform's package.
    const [program] = glob.sync("opencode-*/bin/opencode", { cwd, absolute: true, ignore: ["*-musl/**"] }).sort();
    if (!program) throw new Error(`${cwd} holds no opencode for this platform.`);
    return {
      adapter: "opencode",
      command: [realpathSync(program)],
      model: "anthropic/claude-sonnet-4-5",
      env: {
        ANTHROPIC_API_KEY: "dummy-key-for-tests",
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          provider: { anthropic: { options: { baseURL: `${MODEL_URL}/v1` } } },
        }),
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        npm_config_offline: "true",
      },
    };
  },
};

export const OPENCODE_2_VERSION = "2.2.5";

export const opencode2: RealCli = {
  protocol: anthropic,
  async agent() {
    // `@opencode/cli` only links this program, and would install a copy for each kind of Linux.
    const name = `@opencode/cli-linux-${process.arch}`;
    const modules = await installPackage(name, OPENCODE_2_VERSION);
    const providers = { anthropic: { settings: { baseURL: `${MODEL_URL}/v1` } } };
    return {
      adapter: "opencode",
      command: [realpathSync(join(modules, name, "bin/opencode"))],
      model: "anthropic/claude-sonnet-4-5",
      env: {
        ANTHROPIC_API_KEY: "dummy-key-for-tests",
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ providers }),
        OPENCODE_DISABLE_MODELS_FETCH: "1",
      },
    };
  },
};
