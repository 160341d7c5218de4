import { existsSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SandboxManager, type SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import { shellWord } from "../../../input/words.ts";
import { listLoopbackPorts } from "../../hosts.ts";
import { isWithin } from "../../paths.ts";
import { allowPortsInProfile, forwardPort } from "./loopback.ts";
import type { Plan } from "./plan.ts";

/** srt lets every program write here, and Claude Code keeps files here. */
const SHARED_FOLDER = "/tmp/claude";

/** What macOS's own libraries ask for, to look up a name or check a certificate. */
const NETWORK_SERVICES = [
  "com.apple.SystemConfiguration.DNSConfiguration",
  "com.apple.SystemConfiguration.configd",
  "com.apple.dnssd.service",
  "com.apple.networkd",
  "com.apple.ocspd",
];

/** srt's own list would send private addresses around its proxy, where they cannot be reached. */
const PROXY_SETTINGS = ["NO_PROXY=localhost,127.0.0.1", "no_proxy=localhost,127.0.0.1", "NODE_USE_ENV_PROXY=1"];

export interface Launch {
  plan: Plan;
  command: string[];
  /** An empty folder with a short path, for sockets. The command cannot write there, so it cannot replace them. */
  folder: string;
  /** An empty folder that the command may write. */
  spareDir: string;
  /** The TMPDIR that the command was given. */
  tempDir: string | undefined;
}

/** Starts the proxy that the plan needs, if any, and gives the shell line that runs the command in the sandbox. */
export async function prepareCommandLine(launch: Launch): Promise<string> {
  const { plan, command, folder, spareDir, tempDir } = launch;
  const isLinux = process.platform === "linux";
  const hosts = Array.isArray(plan.network) ? plan.network : undefined;
  const ports = listLoopbackPorts(hosts ?? []);
  const config = buildConfig(launch, isLinux);
  if (hosts) await SandboxManager.initialize(config);
  else SandboxManager.updateConfig(config);

  // On Linux a denied folder is empty and writable, so /tmp is private. On macOS it cannot be used at all.
  const canKeep = tempDir !== undefined && (isLinux || plan.allowWrite.some((outer) => isWithin(tempDir, outer)));
  const settings = [...(canKeep ? [`TMPDIR=${tempDir}`] : moveTempFiles(spareDir)), ...(hosts ? PROXY_SETTINGS : [])];
  const start = ["env", ...(isLinux ? ["--default-signal=TERM"] : []), ...settings, "/bin/sh", "-c", 'exec "$@"', "sh"];
  const forwards = isLinux ? await Promise.all(ports.map((port) => forwardPort(port, folder))) : [];
  // In a file, since srt puts all that it runs in one word, whose length the system limits.
  const script = join(folder, "start.sh");
  writeFileSync(script, [...forwards, `exec ${[...start, ...command].map(shellWord).join(" ")}\n`].join("\n"));
  // Not bash, which reads ~/.bashrc when its input is a socket.
  const line = await SandboxManager.wrapWithSandbox(`exec /bin/sh ${shellWord(script)}`, "/bin/sh");
  if (!isLinux) return `exec ${allowPortsInProfile(line, ports)}`;
  // If SIGTERM ended bubblewrap, the command would be killed with no time to write its logs.
  return `trap '' TERM; exec ${line}`;
}

/** Claude Code and zsh use /tmp unless a variable of their own says otherwise. */
function moveTempFiles(dir: string): string[] {
  return [`TMPDIR=${dir}`, `CLAUDE_CODE_TMPDIR=${dir}`, `TMPPREFIX=${join(dir, "zsh")}`];
}

function buildConfig({ plan, folder, spareDir }: Launch, isLinux: boolean): SandboxRuntimeConfig {
  const allowWrite = [...plan.allowWrite, spareDir];
  const shared = existsSync(SHARED_FOLDER) ? realpathSync(SHARED_FOLDER) : undefined;
  const sharedFiles = shared && isLinux ? readdirSync(shared).map((name) => join(shared, name)) : [];
  const network = {
    // With no list, srt leaves the network alone.
    ...(plan.network !== true && { allowedDomains: plan.network || [] }),
    deniedDomains: [],
    // On Linux, the sockets that lead out of the sandbox are in folders that are emptied.
    allowAllUnixSockets: isLinux,
    allowUnixSockets: allowWrite,
    // Tests start servers of their own, and macOS has only the one loopback.
    allowLocalBinding: plan.network === false,
    allowMachLookup: plan.network === true ? NETWORK_SERVICES : [],
  };
  return {
    network: network as SandboxRuntimeConfig["network"],
    filesystem: {
      denyRead: [...plan.denyRead, ...sharedFiles],
      allowRead: [...plan.allowRead, folder, spareDir],
      allowWrite,
      denyWrite: isLinux ? [SHARED_FOLDER] : [SHARED_FOLDER, `/private${SHARED_FOLDER}`],
    },
    allowPty: true,
    // Without this, programs that leave certificates to macOS cannot use HTTPS.
    enableWeakerNetworkIsolation: plan.network !== false,
  };
}
