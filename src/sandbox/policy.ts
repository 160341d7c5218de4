// What a sandboxed program may reach, as plain data. A caller states a policy, and a backend carries it out.
import { isWithin } from "./paths.ts";

/**
 * For an agent, or the user's own tests: the whole machine is readable and none of it is writable, except as listed.
 * All paths are real paths. The rule for the deepest path wins, and for one path, the rule that is later here.
 */
export interface HostPolicy {
  cwd: string;
  /** Whether the program may use the machine's network, or the only hosts that it may reach. */
  network: boolean | string[];
  /** Folders that start empty and are writable, and then thrown away. On macOS they are hidden, and TMPDIR is moved. */
  scratch: string[];
  /** Like `hidden`, except that listing the same path as `visible` lifts it. */
  hiddenByDefault: string[];
  /** Read-only. */
  visible: string[];
  /** Files and folders whose content cannot be read. */
  hidden: string[];
  writable: string[];
  /**
   * These take precedence over all the rules above. An outer path must come before the paths inside it. The command is
   * launched in the real folder that `cwd` stands for, so a backend that cannot mount leaves it there.
   */
  mounts?: (Mount & { writable: boolean })[];
}

/**
 * For code that nobody has vetted, such as a patch or a probe: it has no network, and sees only the system's folders,
 * an empty /tmp and `ISOLATED_HOME`, and what is listed. Each run starts afresh, and what it writes is thrown away.
 */
export interface IsolatedPolicy {
  /** Where a run starts. `source` must be a temporary copy, since a backend may change its owner and permissions. */
  workspace: Mount;
  /** Read-only. */
  visible: Mount[];
  /** Folders inside the visible ones that must look empty. */
  hidden: string[];
  links: Link[];
  /** How much a run may write. */
  diskBytes: number;
}

/** The machine's file or folder `source`, which the program finds at `path`. */
export interface Mount {
  source: string;
  path: string;
}

/** A symbolic link at `path`. */
export interface Link {
  target: string;
  path: string;
}

export const ISOLATED_HOME = "/sandbox/home";

/** Visible under every isolated policy. */
export const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];

/** The only parts of /etc that an isolated policy shows. The rest may hold the machine's secrets. */
export const SYSTEM_FILES = ["/etc/ld.so.cache", "/etc/alternatives", "/etc/ssl/certs", "/etc/passwd", "/etc/hosts"];

export function isSystemPath(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isWithin(path, folder));
}
