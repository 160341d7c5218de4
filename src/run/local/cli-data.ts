// A user who wrote a task with an agent's help has its key in that agent's history.
import { existsSync, lstatSync, readdirSync, readlinkSync, unlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { tryOrUndefined } from "../../input/error.ts";
import { realPath } from "../../task/answers.ts";

export const CLI_PROGRAMS = ["claude", "codex", "copilot", "gemini", "opencode", "pi"];

const IN_HOME = [
  ".claude",
  ".claude.json",
  ".codex",
  ".copilot",
  ".gemini",
  ".pi",
  ".local/share/opencode",
  ".local/state/opencode",
];

/** Each variable that moves a CLI's data, and where the data lies under its value. */
const MOVED_BY = {
  CLAUDE_CONFIG_DIR: "",
  CODEX_HOME: "",
  CODEX_SQLITE_HOME: "",
  COPILOT_HOME: "",
  GEMINI_CLI_HOME: ".gemini",
  PI_CODING_AGENT_DIR: "",
  PI_CODING_AGENT_SESSION_DIR: "",
  XDG_DATA_HOME: "opencode",
  XDG_STATE_HOME: "opencode",
};

const MAX_LINKS = 40;

/** Where agent CLIs keep their data under this environment. The usual places count even when a variable moves one. */
export function findCliData(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME || homedir();
  const moved = Object.entries(MOVED_BY).flatMap(([name, inside]) => {
    const value = env[name]?.replace(/^~(?=\/|$)/, () => home);
    return value ? resolve(value, inside) : [];
  });
  const database = env.OPENCODE_DB ?? "";
  const databaseFiles = isAbsolute(database) ? [database, `${database}-wal`] : [];
  const paths = [...IN_HOME.map((name) => join(home, name)), ...moved, ...databaseFiles];
  // Sessions are large, so some users link their folder to another disk.
  const linked = paths.flatMap((path) => ["projects", "sessions"].map((name) => join(path, name))).filter(isLink);
  return [...paths, ...linked].filter((path) => existsSync(path)).map(realPath);
}

/**
 * A private HOME may hold links to the user's CLI data. Those that lead to nothing visible are removed, because a CLI
 * cannot create its own file or folder where a broken link lies.
 */
export function removeLinksToHiddenData(home: string, isShown: (path: string) => boolean): void {
  for (const path of IN_HOME.map((name) => join(home, name))) {
    if (!isLink(path) && !existsSync(path)) continue;
    const inside = isLink(path) ? [] : (tryOrUndefined(() => readdirSync(path)) ?? []);
    const links = [path, ...inside.map((name) => join(path, name))].filter(isLink);
    // A link further up may lead to the user's own files, which must be left alone.
    for (const link of links)
      if (realPath(dirname(link)) === dirname(link) && !isShown(realPath(link))) unlinkSync(link);
  }
}

/** Every symbolic link that is followed to reach a file, such as an installer's `current`. */
export function listLinks(path: string): string[] {
  const links: string[] = [];
  const follow = (rest: string): void => {
    const parts = rest.split(sep);
    const link = parts.map((_, end) => parts.slice(0, end + 1).join(sep)).find(isLink);
    if (!link || links.length >= MAX_LINKS) return;
    links.push(link);
    follow(resolve(dirname(link), readlinkSync(link)) + rest.slice(link.length));
  };
  follow(path);
  return links;
}

function isLink(path: string): boolean {
  return tryOrUndefined(() => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) ?? false;
}
