import { execFile } from "node:child_process";
import { randomInt } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { codeOf } from "../../input/error.ts";
import type { Backend, IsolatedSandbox } from "../backend.ts";
import { listHostRules } from "../host-rules.ts";
import { MB, SPARE_DISK_BYTES } from "../limits.ts";
import { isWithin } from "../paths.ts";
import {
  type HostPolicy,
  ISOLATED_HOME,
  type IsolatedPolicy,
  isSystemPath,
  SYSTEM_FILES,
  SYSTEM_FOLDERS,
} from "../policy.ts";
import { asUser, findSpareUserIds, NOBODY } from "../spare-users.ts";

/** Linux's namespaces, through https://github.com/containers/bubblewrap. */
export const bubblewrap: Backend = { whyUnavailable, wrap, isolate };

const START = ["bwrap", "--die-with-parent", "--unshare-pid"];
/** Without this, root keeps its capabilities, and can unmount whatever hides a file. */
const NO_CAPABILITIES = ["--cap-drop", "ALL"];
const MAY_CHANGE_USER = ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"];

const START_ON_HOST = [...START, "--unshare-ipc", ...NO_CAPABILITIES];
const READ_ONLY_HOST = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"];
const OWN_NAMESPACES = ["--unshare-ipc", "--unshare-net", "--unshare-uts", "--hostname", "localhost"];
const START_ISOLATED = [...START, ...NO_CAPABILITIES, ...OWN_NAMESPACES];

/** Up to this size, copying the workspace for each run is quicker than an overlay, which needs a second bubblewrap. */
const SMALL_TREE = { files: 200, bytes: 4 * MB };

/** The arguments that mount a tmpfs, with a size where this version of bubblewrap can give it one. */
type Tmpfs = (path: string, bytes: number) => string[];

const exec = promisify(execFile);
let hasSizeFlag: Promise<boolean> | undefined;

async function whyUnavailable(): Promise<string | undefined> {
  if (process.platform !== "linux") return "bubblewrap runs only on Linux.";
  try {
    await tryWrapper([...START_ON_HOST, ...READ_ONLY_HOST, "--"], ":");
    return undefined;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return "bubblewrap is not installed. Install the package bubblewrap.";
    const said = String((error as { stderr?: string }).stderr ?? "")
      .trim()
      .split("\n")[0];
    return `bubblewrap cannot start here (${said}). Allow unprivileged user namespaces, in AppArmor or the container.`;
  }
}

function wrap(policy: HostPolicy): string[] {
  if (Array.isArray(policy.network)) throw new Error("bubblewrap cannot limit the network to some hosts");
  const mounts: string[] = [];
  // A hidden folder is made read-only last, since the mount points inside it must be created first.
  const remounts: string[] = [];
  for (const { path, rule, readable, isFolder } of listHostRules(policy)) {
    if (readable) mounts.push(rule === "visible" ? "--ro-bind" : "--bind", path, path);
    else if (!isFolder) mounts.push("--ro-bind", "/dev/null", path);
    else {
      mounts.push("--tmpfs", path);
      if (rule !== "scratch") remounts.push("--remount-ro", path);
    }
  }
  for (const { path, source, writable } of policy.mounts ?? [])
    mounts.push(writable ? "--bind" : "--ro-bind", source, path);
  const network = policy.network ? [] : ["--unshare-net"];
  return [...START_ON_HOST, ...network, ...READ_ONLY_HOST, ...mounts, ...remounts, "--chdir", policy.cwd, "--"];
}

async function isolate(policy: IsolatedPolicy): Promise<IsolatedSandbox> {
  const tree = policy.workspace.source;
  const tmpfs = await detectTmpfs();
  const spareIds = findSpareUserIds();
  // The run belongs to another user, who must be able to read the tree whatever root's umask was.
  if (spareIds) await exec("chmod", ["-R", "a+rX", tree]);
  const { files, bytes } = measureTree(tree);
  if (files > SMALL_TREE.files || bytes > SMALL_TREE.bytes) {
    const wrapper = wrapWithOverlay(policy, tmpfs, spareIds !== undefined);
    try {
      if (spareIds) await exec("chown", ["-hR", `${NOBODY}:${NOBODY}`, tree]);
      await tryWrapper(wrapper, "test -w .");
      return isolatedSandbox(() => wrapper, 0);
    } catch {
      // bubblewrap or the kernel is too old for overlays, or nested namespaces are forbidden. Copying still works.
    }
  }
  const start = [
    ...START_ISOLATED,
    ...(spareIds ? MAY_CHANGE_USER : []),
    ...tmpfs("/", policy.diskBytes + SPARE_DISK_BYTES + bytes),
    ...buildFileSystem(policy, (source) => source, tmpfs),
    ...["--ro-bind", tree, "/.tree", "--"],
  ];
  const copyTree = ["/bin/sh", "-c", 'umask 022; cp -RP /.tree/. . && exec "$@"', "sh"];
  // The kernel counts processes by user, so each run gets an id of its own.
  const newWrapper = (): string[] => [...start, ...(spareIds ? asUser(randomInt(...spareIds)) : []), ...copyTree];
  return isolatedSandbox(newWrapper, bytes + files * 1024);
}

/** A run's files are all in memory and vanish with it, so there is nothing to close. */
function isolatedSandbox(newWrapper: () => string[], initialDiskBytes: number): IsolatedSandbox {
  return {
    openRun: async () => ({
      root: "/",
      launch: { wrapper: newWrapper(), cwd: "/", contained: true, initialDiskBytes },
      close: async () => {},
    }),
  };
}

/**
 * bubblewrap cannot limit an overlay's size.
 * So an outer one mounts a tmpfs of that size, and an inner one writes there.
 */
function wrapWithOverlay(policy: IsolatedPolicy, tmpfs: Tmpfs, isRoot: boolean): string[] {
  // The outer one mounts each source where the inner one can reach it, though /tmp is covered and the user has changed.
  const sources: string[] = [];
  const passIn = (source: string): string => {
    const path = `/tmp/from/${sources.length}`;
    sources.push("--ro-bind", source, path);
    return path;
  };
  const { source, path } = policy.workspace;
  const overlay = ["--overlay-src", passIn(source), "--overlay", "/tmp/upper", "/tmp/work", path];
  const fileSystem = buildFileSystem(policy, passIn, tmpfs, overlay);
  const folders = ["root", "upper", "work", "from"].flatMap((name) => ["--perms", "0777", "--dir", `/tmp/${name}`]);
  const disk = tmpfs("/tmp", policy.diskBytes + SPARE_DISK_BYTES);
  const host = ["--dev-bind", "/", "/", "--proc", "/proc"];
  const outer = [...START, ...NO_CAPABILITIES, ...host, ...disk, ...folders, ...sources, "--chdir", "/"];
  // The kernel lets the inner one mount /proc only if an uncovered /proc is mounted, and root's new one is partly
  // covered.
  const between = isRoot ? ["--bind", "/proc", "/tmp/proc", ...MAY_CHANGE_USER, "--", ...asUser(NOBODY)] : ["--"];
  return [...outer, ...between, ...START_ISOLATED, "--bind", "/tmp/root", "/", ...fileSystem, "--"];
}

/**
 * The arguments that fill an empty root.
 * `locate` says where bubblewrap finds a source. Later mounts cover earlier ones.
 */
function buildFileSystem(
  policy: IsolatedPolicy,
  locate: (source: string) => string,
  tmpfs: Tmpfs,
  overlay?: string[],
): string[] {
  const workspace = policy.workspace.path;
  const args = ["--dev", "/dev", ...tmpfs("/dev/shm", 16 * MB), "--remount-ro", "/dev", "--proc", "/proc"];
  const made = new Set(["/"]);
  const makeFolder = (path: string): void => {
    if (made.has(path)) return;
    made.add(path);
    makeFolder(dirname(path));
    if (!isSystemPath(path)) args.push("--perms", path.endsWith("/tmp") ? "1777" : "0777", "--dir", path);
  };
  const hidden = policy.hidden.filter((path) => path !== workspace);
  const showAndHide = (applies: (path: string) => boolean): void => {
    for (const { source, path } of policy.visible.filter(({ path }) => applies(path))) {
      makeFolder(dirname(path));
      args.push("--ro-bind", locate(source), path);
    }
    for (const path of hidden.filter(applies)) args.push("--tmpfs", path);
  };

  for (const path of ["/tmp", "/var/tmp", ISOLATED_HOME]) makeFolder(path);
  args.push("--perms", "0755", "--dir", "/etc", "--perms", "0755", "--dir", "/etc/ssl");
  for (const path of SYSTEM_FOLDERS.filter((folder) => existsSync(folder)))
    args.push(...(lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path)] : ["--ro-bind", path]), path);
  for (const path of SYSTEM_FILES) args.push("--ro-bind-try", path, path);

  showAndHide((path) => !isWithin(path, workspace));
  makeFolder(workspace);
  const isInReadOnlyMount = isSystemPath(workspace) || policy.visible.some(({ path }) => isWithin(workspace, path));
  if (overlay) args.push(...overlay);
  else if (isInReadOnlyMount) args.push(...tmpfs(workspace, policy.diskBytes));
  showAndHide((path) => isWithin(path, workspace));

  for (const path of hidden) args.push("--remount-ro", path);
  for (const { target, path } of policy.links) {
    makeFolder(dirname(path));
    args.push("--symlink", target, path);
  }
  return [...args, "--chdir", workspace];
}

async function detectTmpfs(): Promise<Tmpfs> {
  hasSizeFlag ??= exec("bwrap", ["--help"]).then(
    ({ stdout }) => stdout.includes("--size"),
    () => false,
  );
  const canSize = await hasSizeFlag;
  return (path, bytes) => [...(canSize ? ["--size", `${bytes}`] : []), "--perms", "1777", "--tmpfs", path];
}

/** Rejects unless a shell script succeeds inside the wrapper. */
async function tryWrapper([program = "", ...args]: string[], script: string): Promise<void> {
  await exec(program, [...args, "/bin/sh", "-c", script], { timeout: 30_000 });
}

/** The room that a copy takes in a tmpfs, where each file fills whole pages. */
function measureTree(folder: string, total = { files: 0, bytes: 0 }): { files: number; bytes: number } {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    total.files++;
    if (entry.isDirectory()) measureTree(path, total);
    else total.bytes += Math.ceil(lstatSync(path).size / 4096) * 4096;
  }
  return total;
}
