import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Agent, Job } from "../adapter.ts";
import { copyUserConfig, createPrivateHome } from "../cli.ts";
import type { Login } from "./login.ts";
import {
  type Credentials,
  locateUserFiles,
  readSettings,
  stripSettings,
  TUNING_VARIABLES,
  type Variables,
} from "./settings.ts";

const USER_CONFIG = ["CLAUDE.md", "rules", "agents", "commands", "skills", "hooks", "plugins"];

/** Set by a Claude Code session that this run was started from. They would tie the agent to it. */
const PARENT_SESSION = /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|SSE_PORT))$/;
const DROPPED = new RegExp(`${PARENT_SESSION.source}|${TUNING_VARIABLES.source}`);

/** Makes an attempt's private HOME, with copies of the credentials. `config` is Claude Code's folder in it. */
export function prepareHome(
  agent: Agent,
  job: Job,
  login: Login,
  credentials: Credentials,
): { config: string; env: Variables } {
  const { home, env } = createPrivateHome({ ...agent, env: login.env }, job, DROPPED);
  const config = join(home, ".claude");
  mkdirSync(config, { recursive: true });
  copyUserConfig(agent, locateUserFiles(agent).dir, config, USER_CONFIG);
  for (const [path, text] of Object.entries({ ...credentials.files, ...readUserSettings(agent, login) })) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text, { mode: 0o600 });
  }
  const paths = Object.entries(credentials.paths).map(([name, path]) => [name, join(home, path)]);
  return { config, env: { ...env, ...Object.fromEntries(paths), CLAUDE_CONFIG_DIR: config, DISABLE_AUTOUPDATER: "1" } };
}

/** With `userConfig`, the two files that hold both settings and a login. */
function readUserSettings(agent: Agent, login: Login): Variables {
  if (!agent.options.userConfig) return {};
  const user = locateUserFiles(agent);
  const { primaryApiKey, env, ...state } = readSettings(user.state);
  const kept = { ...state, ...stripSettings({ env }), ...(login.kind === "saved" && { primaryApiKey }) };
  return {
    ...(existsSync(user.settings) && {
      ".claude/settings.json": JSON.stringify(stripSettings(readSettings(user.settings))),
    }),
    ...(existsSync(user.state) && { ".claude/.claude.json": JSON.stringify(kept) }),
  };
}
