import { messageOf } from "../../input/error.ts";
import { fieldsOf, numberOf, stringOf } from "../../input/json.ts";
import type { Failure } from "../../transcript/event.ts";
import { classifyFailure } from "../../transcript/failure.ts";
import type { Endpoint } from "./endpoint.ts";

/** A request that failed, and what could be done about it. */
export interface FailedRequest {
  failure: Failure;
  /** The conversation does not fit the model's context. */
  overflow?: boolean;
  /** The server does not allow a reply as long as the request's limit. */
  limitTooHigh?: boolean;
  transient?: boolean;
  /** How long the server asked to wait before a retry. */
  waitMs?: number;
}

const OVERFLOW =
  /context[ _](?:length|size|window|limit)|(?:prompt|input) is too long|maximum (?:model|prompt) length|exceeds the maximum number of tokens|request_too_large/i;

const REFUSAL_CODE = /^(?:content_filter|content_policy_violation|\w+_policy)$/;

/** A refusal is no answer, so it is neither graded nor asked for again. */
export function describeRefusal(reason: string): Failure {
  const shown = reason.trim().slice(0, 600);
  return { cause: "api", message: `The model refused the request${shown ? `: ${shown}` : ", and gave no reason."}` };
}

export function describeFailedRequest(error: unknown, { baseUrl, key, provider }: Endpoint): FailedRequest {
  const fields = fieldsOf(error);
  const code = numberOf(fields.statusCode);
  const status = code !== undefined && code >= 300 ? code : undefined;
  const body = stringOf(fields.responseBody)?.slice(0, 2000) ?? "";
  const headers = fieldsOf(fields.responseHeaders);
  const detail = stringOf(fields.message) || body || messageOf(error);
  const head = status ? `${baseUrl} answered ${status}` : `The request to ${baseUrl} failed`;
  const message = `${head}: ${detail.slice(0, 600)}`;
  const errorCode = stringOf(readErrorCode(fields)) ?? "";
  if (REFUSAL_CODE.test(errorCode) || (errorCode === "invalid_prompt" && /flagged|policy|safety/i.test(detail))) {
    return { failure: describeRefusal(message) };
  }
  if (status === 413 || (status !== 429 && OVERFLOW.test(detail + body))) {
    return { failure: { cause: "api", message }, overflow: true };
  }
  if (status === 400 || status === 404 || status === 422) {
    const remedy = findRemedy(detail, status, provider);
    if (remedy) return { failure: { cause: "api", message: `${message} (${remedy})` } };
  }
  const waitMs = parseRetryAfter(headers);
  // A network error's text is not classified, since a port or an address in it could be mistaken for a status.
  const classified =
    fields.cause && !status ? "api" : classifyFailure(detail, status, fields.type, readErrorCode(fields)).cause;
  // A rate limit's message may mention billing, like an exhausted quota's. Only a rate limit says when to retry.
  const isRateLimit = status === 429 && (waitMs !== undefined || /^rate limit/i.test(detail));
  const cause = isRateLimit ? "rate-limit" : classified;
  const hint = cause === "auth" && !key ? ' No key was sent: give the agent env: { API_KEY: "${MY_KEY}" }.' : "";
  const isTransientStatus = status === undefined || status >= 500 || [408, 409, 429].includes(status);
  return {
    failure: { cause, message: message + hint },
    transient: isTransientStatus && cause !== "auth" && cause !== "quota",
    limitTooHigh: (status === 400 || status === 422) && /max\w{0,12}tokens|output tokens/i.test(detail),
    waitMs,
  };
}

/** What to change in the config, when the server does not take a setting or the protocol. */
function findRemedy(detail: string, status: number, provider: Endpoint["provider"]): string | undefined {
  if (/\btemperature\b/i.test(detail)) return 'The model does not take this "temperature". Remove it from the agent.';
  if (provider === "openai" && /v1\/responses|responses api|not a chat model/i.test(detail)) {
    return 'Give the agent "provider: openai-responses".';
  }
  if (provider === "openai-responses" && status === 404 && !/model/i.test(detail)) {
    return 'If the server speaks only Chat Completions, give the agent "provider: openai".';
  }
  return undefined;
}

function readErrorCode(error: Record<string, unknown>): unknown {
  const data = fieldsOf(error.data);
  return fieldsOf(data.error ?? fieldsOf(data.response).error).code ?? data.code ?? error.code;
}

/** `Retry-After` is seconds or a date. */
function parseRetryAfter(headers: Record<string, unknown>): number | undefined {
  const after = stringOf(headers["retry-after"]) || undefined;
  const waits = [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after ?? "") - Date.now()];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
