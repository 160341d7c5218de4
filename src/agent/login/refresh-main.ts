// The program that refreshes the login at the path in its argument, and prints the problem, if any, as JSON. It is a
// process of its own so that it still saves the new tokens if the run is killed while the request is under way.
import { realpathSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../input/error.ts";
import { type Draft, openDraft } from "./draft.ts";
import { withLocks } from "./lock.ts";
import { type RefreshProblem, requestTokens } from "./request.ts";
import { isDue, readSavedLogin, readSettledLogin } from "./saved.ts";

/** Claude Code's limits, which a lock that is shared with it must keep to. */
const REFRESH_STALE_MS = 60_000;
const WRITE_STALE_MS = 15_000;

/** How long a CLI that takes no lock is given to save the tokens that it got first. */
const RIVAL_MS = 1000;

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
const problem = await refreshUnderLock(process.argv[2] ?? "").catch(
  (error): RefreshProblem => ({ kind: "unavailable", detail: messageOf(error) }),
);
process.stdout.on("error", () => {}).write(JSON.stringify(problem ?? null), () => process.exit());

async function refreshUnderLock(path: string): Promise<RefreshProblem | undefined> {
  const target = realpathSync(path);
  const locks = readSavedLogin(target)?.format?.listLocks?.(path);
  const held = [`${target}.overclaim.lock`, ...(locks?.refresh ?? [])];
  return withLocks(held, REFRESH_STALE_MS, () => refresh(target, locks?.write ?? []));
}

async function refresh(target: string, writeLocks: string[]): Promise<RefreshProblem | undefined> {
  // Whoever held the lock before may have done the work.
  const login = await readSettledLogin(target);
  if (!login?.format || !login.grant || !isDue(login)) return undefined;
  const { format, grant } = login;
  const readIfUnchanged = async () => {
    const now = await readSettledLogin(target);
    return now?.grant?.refreshToken === grant.refreshToken ? now : undefined;
  };
  let draft: Draft;
  try {
    draft = openDraft(target);
  } catch (error) {
    return { kind: "unwritable", detail: messageOf(error) };
  }
  try {
    const answer = await requestTokens(format.buildRequest(login.fields, process.env), grant.refreshToken);
    if ("kind" in answer) {
      if (answer.kind === "refused") await sleep(RIVAL_MS);
      return (await readIfUnchanged()) && answer;
    }
    // If the user has logged out or in again meanwhile, that stands.
    const save = async (): Promise<undefined> => {
      const now = await readIfUnchanged();
      if (now) draft.commit(`${JSON.stringify(format.applyTokens(now.fields, answer), null, 2)}\n`);
    };
    // The new tokens exist nowhere else, so they are saved even if the lock cannot be had.
    return await withLocks(writeLocks, WRITE_STALE_MS, save).catch(save);
  } finally {
    draft.close();
  }
}
