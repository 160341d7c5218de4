// srt lets a program with a limited network reach its proxy and nothing else. These open chosen loopback ports too.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";

const NETWORK_SECTION = "\n; Network\n";

/**
 * For Linux, where the sandbox has a loopback of its own. Connections leave it through a Unix socket in `folder`.
 * Gives the shell line that listens on the port inside the sandbox, and waits until it does.
 */
export async function forwardPort(port: number, folder: string): Promise<string> {
  const socket = join(folder, `${port}.sock`);
  const server = createServer({ allowHalfOpen: true }, (inside) => {
    pipeline(inside, connect({ host: "127.0.0.1", port, noDelay: true, allowHalfOpen: true }), inside, () => {});
  });
  await once(server.listen(socket).unref(), "listening");
  const listen = `socat -t 3600 TCP4-LISTEN:${port},bind=127.0.0.1,fork,nodelay,backlog=128 UNIX-CONNECT:${socket}`;
  const isListening = `grep -qi ':${port.toString(16).padStart(4, "0")} 0*:0000 0A' /proc/net/tcp`;
  return `${listen} >/dev/null 2>&1 & until ${isListening}; do kill -0 $! || exit; sleep 0.01; done`;
}

/** For macOS. srt's only setting opens every loopback port, so rules for these are added to the profile that it wrote. */
export function allowPortsInProfile(commandLine: string, ports: number[]): string {
  if (!commandLine.includes(NETWORK_SECTION)) throw new Error("srt's profile has no network section");
  const rules = ports.map((port) => `(allow network-outbound (remote ip "localhost:${port}"))\n`);
  return commandLine.replace(NETWORK_SECTION, NETWORK_SECTION + rules.join(""));
}
