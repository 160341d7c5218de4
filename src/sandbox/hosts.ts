const HOST = /^(?:\*\.)?[\w-]+(?:\.[\w-]+)*$|^\[[\da-f:]+\]$/i;
const THIS_MACHINE = /^(?:localhost|127\.0\.0\.1)$/i;

/** What is wrong with an entry of `hosts`. Undefined when nothing is. */
export function findHostProblem(entry: string): string | undefined {
  const { name, port } = splitHost(entry);
  if (!HOST.test(name) || port === 0 || (port ?? 0) > 65535)
    return "is not a host. Write it like api.example.com, *.example.com or example.com:443, with no scheme or path.";
  if (THIS_MACHINE.test(name) && port === undefined) return `needs a port, as in ${name}:11434.`;
  return undefined;
}

/** The ports on this machine that `hosts` names. Programs connect to these directly, not through a proxy. */
export function listLoopbackPorts(hosts: string[]): number[] {
  return [...new Set(hosts.map(splitHost).flatMap(({ name, port }) => (THIS_MACHINE.test(name) && port) || []))];
}

function splitHost(entry: string): { name: string; port?: number } {
  const found = /:(\d{1,5})$/.exec(entry);
  return found ? { name: entry.slice(0, found.index), port: Number(found[1]) } : { name: entry };
}
