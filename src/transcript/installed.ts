import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import glob from "fast-glob";
import { InputError } from "../input/error.ts";
import { isFolder } from "../input/folder.ts";
import { compareText, hashOf } from "../input/hash.ts";
import { findClaudeFolder } from "./claude/readers.ts";
import { ROLLOUT_NAME, readThread } from "./codex/thread.ts";
import { findCopilotFolder } from "./copilot/reader.ts";
import { detectReader } from "./index.ts";
import { readHead } from "./lines.ts";
import { findPiFolder } from "./pi/reader.ts";

/** Where one CLI keeps its sessions. */
interface Store {
  /** Undefined when the environment names no home. */
  root: string | undefined;
  pattern: string;
  isOfFolder(path: string): boolean;
}

/** Claude Code cuts the name of a project's folder to this length, and adds a hash. */
const MAX_CLAUDE_NAME = 200;

/** The logs that the installed CLIs keep of the sessions that were started in `folder`. Only their heads are read. */
export function findInstalledSessions(folder: string, env: NodeJS.ProcessEnv): string[] {
  const folders = new Set([resolve(folder), ...(isFolder(folder) ? [realpathSync(folder)] : [])]);
  const paths = [...folders].flatMap((each) => listStores(each, env)).flatMap(searchStore);
  return [...new Set(paths)];
}

function listStores(folder: string, env: NodeJS.ProcessEnv): Store[] {
  const under = (top: string | undefined, name: string) => (top ? join(top, name) : undefined);
  const home = env.HOME || env.USERPROFILE;
  const claudeName = folder.replace(/[^a-zA-Z0-9]/g, "-").slice(0, MAX_CLAUDE_NAME);
  const piHome = env.PI_CODING_AGENT_DIR?.replace(/^~(?=\/|$)/, () => home ?? "~") || under(home, ".pi/agent");
  return [
    {
      root: env.CLAUDE_CONFIG_DIR || under(home, ".claude"),
      // The logs of subagents are found from their parent's.
      pattern: `projects/${claudeName}${claudeName.length < MAX_CLAUDE_NAME ? "" : "*"}/!(agent-*).jsonl`,
      isOfFolder: (path) => findClaudeFolder(path) === folder,
    },
    {
      root: env.CODEX_HOME || under(home, ".codex"),
      pattern: `{sessions,archived_sessions}/**/${ROLLOUT_NAME}`,
      isOfFolder(path) {
        const thread = readThread(path);
        return thread?.cwd === folder && !thread.housekeeping;
      },
    },
    {
      root: under(env.GEMINI_CLI_HOME || home, ".gemini"),
      pattern: "tmp/*/chats/session-*.{json,jsonl}",
      isOfFolder: (path) => readHead(path, 1 << 10).text.includes(`"${hashOf(folder)}"`),
    },
    {
      root: env.COPILOT_HOME || under(home, ".copilot"),
      pattern: "session-state/{*/events,*}.jsonl",
      isOfFolder: (path) => findCopilotFolder(path) === folder,
    },
    {
      root: env.PI_CODING_AGENT_SESSION_DIR || under(piHome, "sessions"),
      pattern: "{*,*/*}.jsonl",
      isOfFolder: (path) => findPiFolder(path) === folder,
    },
  ];
}

function searchStore({ root, pattern, isOfFolder }: Store): string[] {
  if (root === undefined) return [];
  const paths = glob.sync(pattern, { cwd: root, absolute: true, suppressErrors: true }).sort(compareText);
  return paths.filter((path) => {
    try {
      return isOfFolder(path) && detectReader(path) !== undefined;
    } catch (error) {
      // A file that cannot be read is probably another folder's, and must not hide the rest.
      if (error instanceof InputError) return false;
      throw error;
    }
  });
}
