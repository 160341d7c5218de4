import { parseArgs } from "node:util";
import { InputError } from "../../../input/error.ts";
import { listHostRules } from "../../host-rules.ts";
import { isWithin } from "../../paths.ts";
import type { HostPolicy } from "../../policy.ts";

/** A policy in srt's terms. */
export interface Plan {
  denyRead: string[];
  allowRead: string[];
  allowWrite: string[];
  network: HostPolicy["network"];
}

/** srt takes a path with one of these for a pattern, which would not match the path itself. */
const PATTERN_CHARACTER = /[*?[\]]/;

/** Nothing can be mounted, so each mount's source is opened where it lies. */
export function planAccess(policy: HostPolicy, platform: NodeJS.Platform): Plan {
  const sources = (writable: boolean): string[] =>
    (policy.mounts ?? []).filter((mount) => mount.writable === writable).map(({ source }) => source);
  const rules = listHostRules({
    ...policy,
    visible: [...policy.visible, ...sources(false)],
    writable: [...policy.writable, ...sources(true)],
  });
  const unusable = rules.find(({ path }) => PATTERN_CHARACTER.test(path));
  if (unusable)
    throw new InputError(`${unusable.path}: srt cannot hide or show a path that holds *, ?, [ or ]. Rename it.`);
  const allowRead = rules.filter(({ readable }) => readable).map(({ path }) => path);
  const denied = rules.filter(({ readable }) => !readable).map(({ path }) => path);
  const isBetweenAllowed = (path: string): boolean =>
    allowRead.some((outer) => isWithin(path, outer)) && allowRead.some((inner) => isWithin(inner, path));
  return {
    // On macOS, a denied path inside an allowed one also denies what is allowed inside it, unless it is a pattern.
    denyRead: denied.map((path) => (platform === "darwin" && isBetweenAllowed(path) ? toPattern(path) : path)),
    allowRead,
    allowWrite: rules.filter(({ rule }) => rule === "writable").map(({ path }) => path),
    network: policy.network,
  };
}

/** A pattern that matches only this path: its last letter or digit is put in brackets. */
function toPattern(path: string): string {
  return path.replace(/[a-z\d](?=[^a-z\d]*$)/i, "[$&]");
}

/** Each path is a word of its own, since the system limits the length of a word. */
export function toArguments({ network, ...paths }: Plan): string[] {
  const words = Object.entries(paths).flatMap(([name, list]) => list.map((path) => `--${name}=${path}`));
  return [...words, `--network=${JSON.stringify(network)}`];
}

export function parseArguments(args: string[]): { plan: Plan; command: string[] } {
  const list = { type: "string", multiple: true } as const;
  const options = { denyRead: list, allowRead: list, allowWrite: list, network: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { denyRead = [], allowRead = [], allowWrite = [], network = "false" } = values;
  return { plan: { denyRead, allowRead, allowWrite, network: JSON.parse(network) }, command: positionals };
}
