import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { InputError } from "../input/error.ts";
import { type Fields, fieldsOf, itemsOf, numberOf, parseJson, stringOf } from "../input/json.ts";
import type { Agent } from "./adapter.ts";

/** The logins of opencode 2, which keeps them in its database. */
export interface Credentials {
  /** What `opencode auth import` takes. */
  entries: Fields[];
  secrets: string[];
  /** The providers whose login is a subscription. */
  subscriptions: string[];
}

/** Asks the user's own opencode 2 for the logins in use. `dataDir` is its data folder. */
export async function exportCredentials(agent: Agent, program: string[], dataDir: string): Promise<Credentials> {
  if (!agent.env.OPENCODE_DB && !existsSync(join(dataDir, "opencode.db"))) return selectCredentials(agent, []);
  const [file = "", ...args] = [...program, "auth", "export", "--standalone"];
  const env = { ...agent.env, PWD: tmpdir(), OPENCODE_DISABLE_AUTOUPDATE: "1" };
  const options = { env, extendEnv: false, cwd: tmpdir(), stdin: "ignore", timeout: 120_000, reject: false } as const;
  const { failed, stdout } = await execa(file, args, options);
  const entries = failed ? undefined : parseJson(stdout);
  if (Array.isArray(entries)) return selectCredentials(agent, itemsOf(entries));
  const remedy = 'Run "opencode auth list" to see why, or update opencode.';
  throw new InputError(`agent "${agent.name}": "opencode auth export" did not give your logins. ${remedy}`);
}

/** A refresh token works only once, so an attempt that used it would log the user out. No attempt gets one. */
export function selectCredentials({ name, options }: Agent, exported: Fields[]): Credentials {
  const credentials: Credentials = { entries: [], secrets: [], subscriptions: [] };
  for (const entry of exported.filter(({ active }) => active === true)) {
    const value = fieldsOf(entry.value);
    const provider = stringOf(entry.integrationID) ?? "";
    const isSubscription = value.type === "oauth";
    // Copilot's `refresh` is a lasting GitHub token, which is not used up.
    const isRenewable = isSubscription && !provider.startsWith("github-copilot");
    const expires = numberOf(value.expires) || Number.POSITIVE_INFINITY;
    if (isRenewable && expires < Date.now() && options.model?.startsWith(`${provider}/`)) {
      const remedy = `Send one message with "opencode run --model ${options.model}", which renews it.`;
      throw new InputError(`agent "${name}": your ${provider} login in opencode has expired. ${remedy}`);
    }
    credentials.entries.push(isRenewable ? { ...entry, value: { ...value, refresh: "" } } : entry);
    const tokens = [value.key, value.access, value.refresh].map((token) => stringOf(token) ?? "");
    credentials.secrets.push(...tokens.filter((token) => token.length >= 16));
    if (isSubscription) credentials.subscriptions.push(provider);
  }
  return credentials;
}
