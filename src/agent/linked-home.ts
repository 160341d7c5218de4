import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { tryOrUndefined } from "../input/error.ts";
import { isWithin } from "../sandbox/paths.ts";

/** Where programs keep their own files, such as `.tool` and `.config/tool`. */
const PROGRAM_FOLDER = /^(?:\.[^/]+|\.(?:config|cache|local)\/[^/]+|\.local\/(?:share|state)\/[^/]+)$/;

/** A larger folder is linked whole, because each link costs every attempt time. */
const MAX_ENTRIES = 200;

/**
 * Makes a HOME under `state` that can be written, and gives the variables that point to it. It holds links to what the
 * real one holds, so interpreters, packages and settings are still found. Nothing is copied: the sandbox decides what
 * a link shows, and keeps that read-only.
 */
export function createLinkedHome(env: Record<string, string>, state: string): Record<string, string> {
  const real = env.HOME || homedir();
  const home = join(state, "home");
  const list = (folder: string): string[] | undefined => tryOrUndefined(() => readdirSync(join(real, folder)));

  function link(folder: string, names: string[]): void {
    mkdirSync(join(home, folder), { recursive: true });
    // A program must be able to start its log again.
    for (const path of names.filter((name) => !name.endsWith(".log")).map((name) => join(folder, name))) {
      const inner = PROGRAM_FOLDER.test(path) ? list(path) : undefined;
      if (inner && inner.length <= MAX_ENTRIES) link(path, inner);
      else symlinkSync(join(real, path), join(home, path));
    }
  }

  link("", list("") ?? []);
  const moved = Object.entries(env)
    .filter(([name, path]) => /^XDG_\w+_HOME$/.test(name) && isWithin(path, real))
    .map(([name, path]) => [name, join(home, relative(real, path))]);
  // A cache is written at any depth, so it starts empty.
  const cache = join(state, "cache");
  return { ...Object.fromEntries(moved), HOME: home, XDG_CACHE_HOME: cache, npm_config_cache: join(cache, "npm") };
}
