/** Puts another tool's command in a sandbox with no network, and nothing writable but the scratch folder `root`. */
export function confineOffline(command, root) {
  const sandbox = ["bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--ro-bind", "/", "/"];
  return [...sandbox, "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run", "--bind", root, root, ...command];
}
