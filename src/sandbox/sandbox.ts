import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { sep } from "node:path";
import { promisify } from "node:util";
import { codeOf, InputError } from "../input/error.ts";

export const SANDBOX_CHOICES = ["auto", "bwrap", "none"] as const;
export type SandboxChoice = (typeof SANDBOX_CHOICES)[number];
export type SandboxMode = "bwrap" | "none";

/**
 * What a confined program finds at real paths. All else is the machine's, read-only. The rule for the deepest path
 * wins, and for one path the later of these fields.
 */
export interface View {
  /** Empty, and writable in memory. */
  scratch: string[];
  /** Empty, unless shown. */
  veiled: string[];
  shown: string[];
  hidden: string[];
  writable: string[];
  /** Paths at which another folder appears, over all of the above. Outer ones come first. */
  standIns?: { path: string; source: string; writable: boolean }[];
}

const RULES = ["scratch", "veiled", "shown", "hidden", "writable"] as const;

/** Root would keep its capabilities, and with them could unmount what hides a file. */
const BASE = ["--die-with-parent", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"];
const MACHINE = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"];

/** The words that go before a command to confine it. The network is the machine's, unless `more` takes it away. */
export function confinement(view: View, cwd: string, more: string[] = []): string[] {
  const rules = new Map(RULES.flatMap((rule) => view[rule].map((path) => [path, rule] as const)));
  const mounts: string[] = [];
  const seals: string[] = [];
  const above: [path: string, visible: boolean][] = [];
  for (const [path, rule] of [...rules].sort(([a], [b]) => a.length - b.length)) {
    const visible = rule === "shown" || rule === "writable";
    const already = above.findLast(([outer]) => isWithin(path, outer))?.[1] ?? true;
    const stats = path === sep ? undefined : statOf(path);
    if (!stats || (visible === already && rule !== "writable" && rule !== "scratch")) continue;
    above.push([path, visible]);
    if (visible) mounts.push(rule === "shown" ? "--ro-bind" : "--bind", path, path);
    else if (!stats.isDirectory()) mounts.push("--ro-bind", "/dev/null", path);
    else {
      mounts.push("--tmpfs", path);
      if (rule !== "scratch") seals.push("--remount-ro", path);
    }
  }
  for (const { path, source, writable } of view.standIns ?? [])
    mounts.push(writable ? "--bind" : "--ro-bind", source, path);
  return ["bwrap", ...BASE, ...more, ...MACHINE, ...mounts, ...seals, "--chdir", cwd, "--"];
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Settles `--sandbox`. With `auto`, a machine that cannot confine gets `why` and no sandbox. */
export async function chooseSandbox(choice: SandboxChoice): Promise<{ mode: SandboxMode; why?: string }> {
  const why = choice === "none" ? undefined : await whyNoBwrap();
  if (why !== undefined && choice === "bwrap") throw new InputError(`--sandbox bwrap: ${why}`);
  return { mode: choice === "none" || why !== undefined ? "none" : "bwrap", why };
}

async function whyNoBwrap(): Promise<string | undefined> {
  if (process.platform !== "linux") return "bubblewrap runs only on Linux.";
  try {
    await promisify(execFile)("bwrap", [...BASE, ...MACHINE, "--", "/bin/sh", "-c", ":"], { timeout: 30_000 });
    return undefined;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return "bubblewrap is not installed. Install the package bubblewrap.";
    const said = String((error as { stderr?: string }).stderr ?? "")
      .trim()
      .split("\n")[0];
    return `bubblewrap cannot start here (${said}). Allow unprivileged user namespaces, in AppArmor or the container.`;
  }
}

function statOf(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
