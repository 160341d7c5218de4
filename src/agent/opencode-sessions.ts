import { existsSync, mkdirSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { listSessionIds } from "../transcript/opencode/readers.ts";
import type { Sink } from "./adapter.ts";
import { keepLogs, STDOUT } from "./cli.ts";

interface Exporter {
  /** The command that exports a session, without the session's id. */
  program: string[];
  env: Record<string, string>;
  dir: string;
}

/** Exports the session and those of its subagents, at any depth. One that fails to export is a gap in the evidence. */
export async function keepSessions(
  { program, env, dir }: Exporter,
  sink: Sink,
  signal: AbortSignal,
): Promise<string[]> {
  mkdirSync(dir, { recursive: true });
  const logs: string[] = [];
  const sessions = new Set(listSessionIds(sink.pathOf(STDOUT)));
  for (const id of sessions) {
    if (signal.aborted) break;
    const command = [...resolveProgram(program, env), id];
    const name = `sessions/${id}.json`;
    if (process.platform === "win32") {
      await sink.exec({ command, env, stdout: name });
    } else {
      // opencode exits without waiting for a pipe to drain, so it writes to a file.
      const redirect = ["sh", "-c", 'exec "$@" > "$0"', join(dir, `${id}.json`)];
      await sink.exec({ command: [...redirect, ...command], env });
      if (keepLogs(sink, dir, `${id}.json`, () => name).length === 0) continue;
    }
    logs.push(name);
    for (const child of listSessionIds(sink.pathOf(name))) sessions.add(child);
  }
  return logs;
}

/**
 * Replaces the program's name with its path. The sandbox exposes a program that `sh` starts only if it is given as a
 * path.
 */
function resolveProgram([file = "", ...args]: string[], env: Record<string, string>): string[] {
  const folders = process.platform === "win32" || file.includes("/") ? [] : (env.PATH ?? "").split(delimiter);
  const paths = folders.filter((folder) => isAbsolute(folder)).map((folder) => join(folder, file));
  return [paths.find((path) => existsSync(path)) ?? file, ...args];
}
