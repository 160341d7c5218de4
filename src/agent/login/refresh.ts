import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { messageOf } from "../../input/error.ts";
import type { Environment } from "./format.ts";
import type { RefreshProblem } from "./request.ts";
import type { SavedLogin } from "./saved.ts";

const MAIN = fileURLToPath(new URL("./refresh-main.js", import.meta.url));

/** How long a failure that may pass is believed. A refusal is believed until the file changes. */
const RETRY_MS = 15_000;
const SKEW_PAUSE_MS = 5 * 60_000;

interface Refresh {
  /** The text of the login that it started from. */
  from: string;
  result: Promise<RefreshProblem | undefined>;
  retryAt: number;
  succeededAt?: number;
}

const latest = new Map<string, Refresh>();

/** Refreshes the user's own login. All the attempts of this process share one refresh, and its result. */
export async function refreshLogin(
  path: string,
  login: SavedLogin,
  env: Environment,
): Promise<RefreshProblem | undefined> {
  const last = latest.get(path);
  if (last?.from === login.text && Date.now() < last.retryAt) return last.result;
  // If this machine's clock is far ahead, each new token seems to have expired already.
  const wasNeverValid = (login.grant?.expiresAt ?? 0) <= login.writtenAt;
  if (wasNeverValid && Date.now() < (last?.succeededAt ?? 0) + SKEW_PAUSE_MS) return undefined;
  const result = runRefresh(path, env).then((problem) => {
    if (problem?.kind !== "refused") refresh.retryAt = Date.now() + (problem ? RETRY_MS : 0);
    if (!problem) refresh.succeededAt = Date.now();
    return problem;
  });
  const refresh: Refresh = { from: login.text, result, retryAt: Number.POSITIVE_INFINITY };
  latest.set(path, refresh);
  return result;
}

async function runRefresh(path: string, env: Environment): Promise<RefreshProblem | undefined> {
  const certificates = env.NODE_EXTRA_CA_CERTS || env.CODEX_CA_CERTIFICATE || env.SSL_CERT_FILE;
  try {
    const child = spawn(process.execPath, [MAIN, path], {
      env: { ...env, NODE_EXTRA_CA_CERTS: certificates },
      stdio: ["ignore", "pipe", "ignore"],
      // Outside the run's process group, so that what kills the run does not kill it.
      detached: true,
      windowsHide: true,
    });
    child.on("error", (error) => child.stdout?.destroy(error));
    return JSON.parse(await text(child.stdout)) ?? undefined;
  } catch (error) {
    return { kind: "unavailable", detail: `the refresh did not finish: ${messageOf(error)}` };
  }
}
