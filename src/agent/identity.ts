import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { basename, isAbsolute, sep } from "node:path";
import { canonicalJson, hashOf } from "../input/hash.ts";
import { maskRecordUrls } from "./record.ts";
import { type Environment, expandVariables, type Resolved, splitOption } from "./resolve.ts";
import { findSecrets, isSecret, MASK } from "./secrets.ts";

/** Variables whose values are locations on this machine. They are no part of an agent's identity. */
const LOCATION_VARIABLES = ["PATH", "HOME", "PWD", "TMPDIR"];

/**
 * A hash of what decides how an agent behaves, and the hash of each file that is part of that, by path. Moving the
 * project or rotating a secret leaves the identity as it is.
 */
export async function hashIdentity(
  { agent, written }: Resolved,
  dir: string,
  env: Environment,
): Promise<{ identity: string; files: Map<string, string> }> {
  const {
    price: _price,
    maxRetries: _maxRetries,
    expose: _expose,
    record: _record,
    command = [],
    args = [],
    env: variables = {},
    ...rest
  } = written;
  const secrets = findSecrets(agent.options.env ?? {});
  const portable = (text: string): string => {
    const masked = secrets.reduce((left, secret) => left.replaceAll(secret, MASK), text);
    return masked === dir ? "." : masked.replaceAll(dir + sep, "./");
  };
  const files = new Map<string, string>();
  const describe = (words: string[], resolved: string[] = []): Promise<unknown[]> =>
    Promise.all(
      words.map(async (word, index) => {
        const [option, path] = splitOption(resolved[index] ?? word);
        const content = await hashFile(path);
        if (content) files.set(path, content);
        return content ? { option, file: basename(path), content } : portable(word);
      }),
    );
  const settings = Object.entries(variables).map(([name, text]) => {
    if (isSecret(name, agent.env[name] ?? "")) return [name, MASK];
    const value = expandVariables(text, (variable, fallback = "") => {
      const found = env[variable] || fallback;
      return isSecret(variable, found) ? MASK : LOCATION_VARIABLES.includes(variable) ? `$${variable}` : found;
    });
    return [name, portable(value)];
  });
  const identity = hashOf(
    canonicalJson({
      ...rest,
      record: maskRecordUrls(agent.options.record),
      module: rest.module && (await describe([rest.module], [agent.options.module ?? ""])),
      command: await describe(command, agent.options.command),
      args: await describe(args, agent.options.args),
      env: Object.fromEntries(settings),
    }),
  );
  return { identity, files };
}

/** A program may be large, so it is read again only when it has been touched. */
const hashed = new Map<string, { stamp: string; hash: string }>();

/** Undefined for a word that is not the path of a readable file. */
export async function hashFile(path: string): Promise<string | undefined> {
  try {
    if (!isAbsolute(path) || path.startsWith("/dev/")) return undefined;
    const stats = statSync(path, { bigint: true });
    if (!stats.isFile()) return undefined;
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
    if (hashed.get(path)?.stamp === stamp) return hashed.get(path)?.hash;
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(path, { highWaterMark: 1024 * 1024 })) hash.update(chunk);
    const hex = hash.digest("hex");
    hashed.set(path, { stamp, hash: hex });
    return hex;
  } catch {
    return undefined;
  }
}
