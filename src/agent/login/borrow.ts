import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Failure } from "../../transcript/event.ts";
import type { Agent } from "../adapter.ts";
import { updateCopy, writeCopy } from "./copy.ts";
import type { LoginFormat } from "./format.ts";
import { refreshLogin } from "./refresh.ts";
import type { RefreshProblem } from "./request.ts";
import { isDue, readSavedLogin, readSettledLogin, type SavedLogin } from "./saved.ts";

/** A refresh may end the old access token, so running attempts must get the new one soon. */
const POLL_MS = 250;

export interface BorrowedLogin {
  /** Stops keeping the copy fresh. Call it when the CLI has ended. */
  end(): void;
  /** If the CLI failed because its login could not be refreshed, gives the cause and the remedy. */
  explain(failure: Failure | undefined): Failure | undefined;
}

/**
 * Copies the user's login at `own`, if there is one, to `lent` in a private HOME, and keeps both fresh. The copy has no
 * refresh token that works only once, and nothing is ever copied back. An adapter needs three lines:
 *
 *     const login = await borrowLogin(join(userDir, LOGIN), join(config, LOGIN), agent, signal);
 *     const exit = await sink.exec({ … }).finally(login.end);
 *     const failure = login.explain(findFailure(…));
 *
 * The CLI is started even if the refresh fails, because it may have another way to sign in.
 */
export async function borrowLogin(
  own: string,
  lent: string,
  agent: Agent,
  signal?: AbortSignal,
): Promise<BorrowedLogin> {
  const ended = new AbortController();
  const stop = AbortSignal.any([ended.signal, ...(signal ? [signal] : [])]);
  let problem: RefreshProblem | undefined;

  async function refreshIfDue(login: SavedLogin | undefined): Promise<void> {
    const isNeeded = login?.format && isDue(login) && !login.format.isUnused(agent);
    problem = isNeeded ? await refreshLogin(own, login, agent.env) : undefined;
  }

  async function keepFresh(first: SavedLogin): Promise<void> {
    for (let copied = first; ; ) {
      await sleep(POLL_MS, undefined, { signal: stop, ref: false });
      const login = readSavedLogin(own);
      if (!login || login.format !== first.format) continue;
      if (login.text !== copied.text && updateCopy(lent, copied, login)) copied = login;
      await refreshIfDue(login);
    }
  }

  if (!stop.aborted) await Promise.race([readSettledLogin(own).then(refreshIfDue), once(stop, "abort")]);
  const login = await readSettledLogin(own);
  if (login) writeCopy(lent, login);
  // The loop ends by throwing, when it is stopped.
  if (login?.format) keepFresh(login).catch(() => {});
  return {
    end: () => ended.abort(),
    explain(failure) {
      const isAboutLogin = failure?.cause === "auth" || /refresh/i.test(failure?.message ?? "");
      if (!failure || !isAboutLogin || !login?.format) return failure;
      if (problem) return describeProblem(own, problem, login.format);
      if (!/refresh/i.test(failure.message)) return failure;
      // The CLI found its token refused or expired, and had no refresh token to try.
      const remedy = `An attempt cannot refresh the login itself. Use "${login.format.program}" once yourself, which does.`;
      return { ...failure, message: `${failure.message} ${remedy}` };
    },
  };
}

function describeProblem(path: string, { kind, detail }: RefreshProblem, format: LoginFormat): Failure {
  const start = `The login in ${path} has expired`;
  if (kind === "refused") {
    return {
      cause: "auth",
      message: `${start}, and its refresh was refused (${detail}). Run "${format.loginCommand}".`,
    };
  }
  if (kind === "unwritable") {
    const remedy = `Make the file and its folder writable, or use an API key.`;
    const message = `${start}, and was not refreshed, because new tokens could not be saved (${detail}). ${remedy}`;
    return { cause: "auth", message };
  }
  const remedy = `Check the network and HTTPS_PROXY, or use "${format.program}" once yourself. Then add --retry-errors.`;
  return { cause: "api", message: `${start}, and could not be refreshed for now (${detail}). ${remedy}` };
}
