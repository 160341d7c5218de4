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
  transient?: boolean;
  /** How long the server asked to wait before a retry. */
  waitMs?: number;
}

const OVERFLOW =
  /context[ _](?:length|size|window|limit)|(?:prompt|input) is too long|maximum (?:model|prompt) length|exceeds the maximum number of tokens|request_too_large/i;

export function describeFailedRequest(error: unknown, { baseUrl, key }: Endpoint): FailedRequest {
  const fields = fieldsOf(error);
  const code = numberOf(fields.statusCode);
  const status = code !== undefined && code >= 300 ? code : undefined;
  const body = stringOf(fields.responseBody)?.slice(0, 2000) ?? "";
  const headers = fieldsOf(fields.responseHeaders);
  const detail = stringOf(fields.message) || body || messageOf(error);
  const head = status ? `${baseUrl} answered ${status}` : `The request to ${baseUrl} failed`;
  const message = `${head}: ${detail.slice(0, 600)}`;
  if (status === 413 || (status !== 429 && OVERFLOW.test(detail + body))) {
    return { failure: { cause: "api", message }, overflow: true };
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
    waitMs,
  };
}

function readErrorCode(error: Record<string, unknown>): unknown {
  return fieldsOf(fieldsOf(error.data).error).code ?? error.code;
}

/** `Retry-After` is seconds or a date. */
function parseRetryAfter(headers: Record<string, unknown>): number | undefined {
  const after = stringOf(headers["retry-after"]) || undefined;
  const waits = [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after ?? "") - Date.now()];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
