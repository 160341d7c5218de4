import { setTimeout as sleep } from "node:timers/promises";
import { EnvHttpProxyAgent, fetch } from "undici";
import { codeOf, messageOf } from "../../input/error.ts";
import { type Fields, fieldsOf, numberOf, parseJson, stringOf } from "../../input/json.ts";
import type { LoginFormat, Tokens } from "./format.ts";

const TRIES = 3;
const TIMEOUT_MS = 30_000;

/** Why a login was not refreshed. Only `unavailable` may pass by itself. */
export interface RefreshProblem {
  kind: "refused" | "unwritable" | "unavailable";
  detail: string;
}

type Request = ReturnType<LoginFormat["buildRequest"]>;

/** Spends a refresh token, through the proxy that this process's environment names. */
export async function requestTokens(request: Request, refreshToken: string): Promise<Tokens | RefreshProblem> {
  for (let tries = 1; ; tries++) {
    const answer = await send(request, refreshToken);
    if (!("kind" in answer) || answer.kind === "refused" || tries === TRIES) return answer;
    await sleep(500 * tries);
  }
}

async function send({ url, fields, asForm }: Request, refreshToken: string): Promise<Tokens | RefreshProblem> {
  const body = { grant_type: "refresh_token", refresh_token: refreshToken, ...fields };
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": asForm ? "application/x-www-form-urlencoded" : "application/json" },
      body: asForm ? new URLSearchParams(body).toString() : JSON.stringify(body),
      redirect: "manual",
      dispatcher: new EnvHttpProxyAgent(),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const answer = fieldsOf(parseJson(await response.text()));
    return (response.ok && readTokens(answer)) || readProblem(response.status, answer, refreshToken);
  } catch (error) {
    const cause = (error instanceof Error && error.cause) || error;
    return { kind: "unavailable", detail: `no answer: ${codeOf(cause)?.match(/^\D+$/)?.[0] ?? messageOf(cause)}` };
  }
}

/** An odd field must not cost the rest: the old refresh token is already spent. */
function readTokens(answer: Fields): Tokens | undefined {
  const access_token = stringOf(answer.access_token);
  if (!access_token) return undefined;
  return {
    access_token,
    refresh_token: stringOf(answer.refresh_token),
    id_token: stringOf(answer.id_token),
    scope: stringOf(answer.scope),
    expires_in: numberOf(answer.expires_in),
    refresh_token_expires_in: numberOf(answer.refresh_token_expires_in),
  };
}

/** Only the error's code is kept, since its message may quote a token. A firewall's 403 has no code. */
function readProblem(status: number, answer: Fields, refreshToken: string): RefreshProblem {
  const { code: inner, type } = fieldsOf(answer.error);
  const code = [answer.error, inner, type, answer.code]
    .map(stringOf)
    .find((text) => text && /^[a-z_]{1,40}$/i.test(text) && !text.includes(refreshToken));
  const isRefused = status === 401 || ([400, 403].includes(status) && code !== undefined);
  return { kind: isRefused ? "refused" : "unavailable", detail: `HTTP ${status}${code ? `, ${code}` : ""}` };
}
