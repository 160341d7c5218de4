import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { InputError, messageOf } from "../../../input/error.ts";
import type { Backend, Needs } from "../../backend.ts";
import type { HostPolicy } from "../../policy.ts";
import { PACKAGE_FOLDER } from "../../tools.ts";
import { bubblewrap } from "../bubblewrap.ts";
import { planAccess, toArguments } from "./plan.ts";

const LAUNCHER = join(PACKAGE_FOLDER, "dist/sandbox/backends/srt/launch.js");
/** The launcher runs outside the sandbox, so it must not load what the command's NODE_OPTIONS names. */
const SET_ASIDE_NODE_OPTIONS = 'export OVERCLAIM_NODE_OPTIONS="$NODE_OPTIONS"; unset NODE_OPTIONS; exec "$@"';

const whyCannotIsolate =
  process.platform === "linux" ? undefined : "probes and the tests of patches can be confined only on Linux.";

/**
 * https://github.com/anthropic-experimental/sandbox-runtime: Seatbelt on macOS, and bubblewrap on Linux.
 * It cannot give a program its own file system or bound it, so isolated runs use bubblewrap directly.
 */
export const srt: Backend = {
  whyUnavailable,
  wrap,
  limitsHosts: true,
  cannotMount: true,
  whyCannotIsolate,
  async isolate(policy) {
    if (whyCannotIsolate) throw new InputError(whyCannotIsolate);
    return bubblewrap.isolate(policy);
  },
};

function wrap(policy: HostPolicy): string[] {
  const plan = toArguments(planAccess(policy, process.platform));
  return ["/bin/sh", "-c", SET_ASIDE_NODE_OPTIONS, "sh", process.execPath, LAUNCHER, ...plan, "--"];
}

async function whyUnavailable({ hosts }: Needs = {}): Promise<string | undefined> {
  if (process.platform !== "linux" && process.platform !== "darwin") return "srt runs only on Linux and macOS.";
  const whyNoBubblewrap = process.platform === "linux" && (await bubblewrap.whyUnavailable());
  if (whyNoBubblewrap) return whyNoBubblewrap;
  const paths = { scratch: [], hiddenByDefault: [], visible: [], hidden: [], writable: [] };
  const [program = "", ...args] = wrap({ ...paths, cwd: "/", network: hosts ? [] : true });
  try {
    await promisify(execFile)(program, [...args, "/bin/sh", "-c", ":"], { cwd: "/", timeout: 60_000 });
    return undefined;
  } catch (error) {
    const said = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
    const remedy =
      process.platform === "linux"
        ? "On Linux it needs GNU coreutils and which, and to limit hosts, the packages socat and ripgrep."
        : "It cannot run inside another sandbox.";
    return `srt cannot start here (${said.split("\n")[0]}). ${remedy}`;
  }
}
