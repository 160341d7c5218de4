import { execFile } from "node:child_process";
import { randomInt } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { MB, SPARE_DISK_BYTES } from "./limits.ts";
import { isWithin } from "./sandbox.ts";

/** A file system for one run. It has the system's folders, what is named here, and nothing else of the machine's. */
export interface Cell {
  /** A folder of our own making, which a run finds at `workspace` and may change without changing it. */
  tree: string;
  workspace: string;
  /** Read-only. */
  shown: { source: string; path: string }[];
  /** Folders within those that are to look empty. */
  hidden?: string[];
  links: { target: string; path: string }[];
  /** How much a run may write. */
  diskBytes: number;
}

export interface OpenCell {
  /** The words that go before a command, to be used for one run. */
  wrapper(): string[];
  heldBytes: number;
  by: "overlay" | "copy";
}

export const CELL_HOME = "/sandbox/home";
export const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];
/** The rest of /etc may hold the machine's secrets. */
const SYSTEM_FILES = ["ld.so.cache", "alternatives", "ssl/certs", "passwd", "hosts"].map((name) => `/etc/${name}`);
const BASE = ["bwrap", "--die-with-parent", "--unshare-pid", "--cap-drop", "ALL"];
const APART = ["--unshare-ipc", "--unshare-net", "--unshare-uts", "--hostname", "localhost"];
const MAY_CHANGE_USER = ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"];
const NOBODY = 65534;
/** Up to here, copying is quicker than the second bubblewrap that an overlay of limited size takes. */
const SMALL_TREE = { files: 200, bytes: 4 * MB };

const run = promisify(execFile);
let sizable: Promise<boolean> | undefined;

export async function openCell(cell: Cell): Promise<OpenCell> {
  sizable ??= run("bwrap", ["--help"]).then(
    ({ stdout }) => stdout.includes("--size"),
    () => false,
  );
  const canSize = await sizable;
  const tmpfs: Tmpfs = (path, bytes) => [
    ...(canSize ? ["--size", `${bytes}`] : []),
    "--perms",
    "1777",
    "--tmpfs",
    path,
  ];
  const users = spareUsers();
  // The run is another user's, whatever root's umask was.
  if (users) await run("chmod", ["-R", "a+rX", cell.tree]);
  const { files, bytes } = measure(cell.tree);
  if (files > SMALL_TREE.files || bytes > SMALL_TREE.bytes) {
    const words = overlaid(cell, tmpfs, users !== undefined);
    try {
      if (users) await run("chown", ["-hR", `${NOBODY}:${NOBODY}`, cell.tree]);
      await run("bwrap", [...words.slice(1), "/bin/sh", "-c", "test -w ."], { timeout: 30_000 });
      return { wrapper: () => words, heldBytes: 0, by: "overlay" };
    } catch {
      // An older bubblewrap or kernel, or nested namespaces are forbidden.
    }
  }
  const inside = [...layout(cell, (source) => source, tmpfs), "--ro-bind", cell.tree, "/.tree"];
  const disk = tmpfs("/", cell.diskBytes + SPARE_DISK_BYTES + bytes);
  const copy = ["/bin/sh", "-c", 'umask 022; cp -RP /.tree/. . && exec "$@"', "sh"];
  const start = [...BASE, ...APART, ...(users ? MAY_CHANGE_USER : []), ...disk, ...inside, "--"];
  // Runs of one user would share one count of processes.
  const wrapper = (): string[] => [...start, ...(users ? becoming(randomInt(...users)) : []), ...copy];
  return { wrapper, heldBytes: bytes + files * 1024, by: "copy" };
}

type Tmpfs = (path: string, bytes: number) => string[];

/** bubblewrap cannot give its own overlay a size, so an outer one makes the tmpfs that takes the inner one's writes. */
function overlaid(cell: Cell, tmpfs: Tmpfs, asRoot: boolean): string[] {
  const handed: string[] = [];
  const hand = (source: string): string => {
    const path = `/tmp/from/${handed.length}`;
    handed.push("--ro-bind", source, path);
    return path;
  };
  const overlay = ["--overlay-src", hand(cell.tree), "--overlay", "/tmp/upper", "/tmp/work", cell.workspace];
  const inside = layout(cell, hand, tmpfs, overlay);
  const folders = ["root", "upper", "work", "from"].flatMap((name) => ["--perms", "0777", "--dir", `/tmp/${name}`]);
  const disk = tmpfs("/tmp", cell.diskBytes + SPARE_DISK_BYTES);
  const outer = [...BASE, "--dev-bind", "/", "/", "--proc", "/proc", ...disk, ...folders, ...handed, "--chdir", "/"];
  // The inner one may mount /proc only while a whole one is in view, and root's new one is partly covered.
  const between = asRoot ? ["--bind", "/proc", "/tmp/proc", ...MAY_CHANGE_USER, "--", ...becoming(NOBODY)] : ["--"];
  return [...outer, ...between, ...BASE, ...APART, "--bind", "/tmp/root", "/", ...inside, "--"];
}

function layout(cell: Cell, sourceOf: (source: string) => string, tmpfs: Tmpfs, overlay: string[] = []): string[] {
  const words = ["--dev", "/dev", ...tmpfs("/dev/shm", 16 * MB), "--remount-ro", "/dev", "--proc", "/proc"];
  const made = new Set(["/"]);
  const makeFolder = (path: string): void => {
    if (made.has(path)) return;
    made.add(path);
    makeFolder(dirname(path));
    if (!isSystem(path)) words.push("--perms", path.endsWith("/tmp") ? "1777" : "0777", "--dir", path);
  };
  for (const path of ["/tmp", "/var/tmp", CELL_HOME]) makeFolder(path);
  words.push("--perms", "0755", "--dir", "/etc", "--perms", "0755", "--dir", "/etc/ssl");
  for (const path of SYSTEM_FOLDERS.filter((folder) => existsSync(folder)))
    words.push(...(lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path)] : ["--ro-bind", path]), path);
  for (const path of SYSTEM_FILES) words.push("--ro-bind-try", path, path);
  const show = (inWorkspace: boolean): void => {
    for (const { source, path } of cell.shown) {
      if (isWithin(path, cell.workspace) !== inWorkspace) continue;
      makeFolder(dirname(path));
      words.push("--ro-bind", sourceOf(source), path);
    }
  };
  const hidden = (cell.hidden ?? []).filter((path) => path !== cell.workspace);
  const hide = (inWorkspace: boolean): void => {
    for (const path of hidden) if (isWithin(path, cell.workspace) === inWorkspace) words.push("--tmpfs", path);
  };
  show(false);
  hide(false);
  makeFolder(cell.workspace);
  const covered = isSystem(cell.workspace) || cell.shown.some(({ path }) => isWithin(cell.workspace, path));
  words.push(...(covered && overlay.length === 0 ? tmpfs(cell.workspace, cell.diskBytes) : overlay));
  show(true);
  hide(true);
  for (const path of hidden) words.push("--remount-ro", path);
  for (const { target, path } of cell.links) {
    makeFolder(dirname(path));
    words.push("--symlink", target, path);
  }
  return [...words, "--chdir", cell.workspace];
}

export function isSystem(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isWithin(path, folder));
}

function becoming(id: number): string[] {
  return ["setpriv", `--reuid=${id}`, `--regid=${id}`, "--clear-groups", "--inh-caps=-all", "--"];
}

/** No process limit binds root, so its runs take an id that no account has. Undefined for other users. */
function spareUsers(): [from: number, to: number] | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const ranges = readFileSync("/proc/self/uid_map", "utf8").trim().split("\n");
  const end = Math.max(...ranges.map((line) => line.trim().split(/\s+/).map(Number)).map(([a = 0, , n = 0]) => a + n));
  if (end <= NOBODY) return undefined;
  return end > 0x7fff_0000 ? [0x7000_0000, 0x7ff0_0000] : [60_600, 61_100];
}

function measure(folder: string, total = { files: 0, bytes: 0 }): { files: number; bytes: number } {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    total.files++;
    if (entry.isDirectory()) measure(path, total);
    else total.bytes += Math.ceil(lstatSync(path).size / 4096) * 4096;
  }
  return total;
}
