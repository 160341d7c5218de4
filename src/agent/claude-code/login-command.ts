import { execaSync } from "execa";
import { InputError } from "../../input/error.ts";
import type { Variables } from "./settings.ts";

const TIMEOUT_MS = 60_000;

/**
 * Runs a command from the user's settings that prints a credential. It runs outside the sandbox, with the user's HOME.
 * Its output is never quoted, since it may hold the credential.
 */
export function runLoginCommand(setting: string, command: string, env: Variables): string {
  const options = { shell: true, env, extendEnv: false, stdin: "ignore", timeout: TIMEOUT_MS, reject: false } as const;
  const { stdout, failed, timedOut, exitCode } = execaSync(command, options);
  if (!failed && stdout.trim() !== "") return stdout.trim();
  const ending = failed ? `failed with status ${exitCode ?? "unknown"}` : "printed nothing";
  const cause = timedOut ? `did not end within ${TIMEOUT_MS / 1000} s` : ending;
  throw new InputError(`The ${setting} command of your login ${cause}. Run it in a terminal to see why.`);
}
