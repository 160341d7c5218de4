import { realpathSync } from "node:fs";
import glob from "fast-glob";
import { anthropic } from "./anthropic.ts";
import { installPackage } from "./install.ts";
import { MODEL_URL } from "./namespace.ts";
import type { RealCli } from "./rig.ts";

export const CLAUDE_CODE_VERSION = "2.1.358";

export const claudeCode: RealCli = {
  protocol: anthropic,
  async agent() {
    const cwd = await installPackage("@anthropic-ai/claude-code", CLAUDE_CODE_VERSION);
    // The package's install script only links the program from this platform's package.
    const [program] = glob.sync("@anthropic-ai/claude-code-*/claude", { cwd, absolute: true }).sort().reverse();
    if (!program) throw new Error(`${cwd} holds no Claude Code for this platform.`);
    return {
      adapter: "claude-code",
      command: [realpathSync(program)],
      env: {
        ANTHROPIC_BASE_URL: MODEL_URL,
        ANTHROPIC_API_KEY: "dummy-key-for-tests",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        CLAUDE_CODE_MAX_RETRIES: "0",
      },
    };
  },
};
