import { messageOf } from "../../input/error.ts";
import type { Failure } from "../../transcript/event.ts";
import { classifyFailure } from "../../transcript/failure.ts";
import { fieldsOf, numberOf, stringOf } from "../../transcript/json.ts";
import type { Endpoint } from "./endpoint.ts";

/** A request that failed, and what could be done about it. */
export interface Trouble {
  failure: Failure;
  /** The conversation does not fit the model's context. */
  overflow?: boolean;
  transient?: boolean;
  /** How long the server asked to be left alone. */
  waitMs?: number;
}

const OVERFLOW =
  /context[ _](?:length|size|window|limit)|(?:prompt|input) is too long|maximum (?:model|prompt) length|exceeds the maximum number of tokens|request_too_large/i;

export function troubleOf(error: unknown, { baseUrl, key }: Endpoint): Trouble {
  const fields = fieldsOf(error);
  const code = numberOf(fields.statusCode);
  const status = code !== undefined && code >= 300 ? code : undefined;
  const body = stringOf(fields.responseBody)?.slice(0, 2000) ?? "";
  const headers = fieldsOf(fields.responseHeaders);
  const said = stringOf(fields.message) || body || messageOf(error);
  const head = status ? `${baseUrl} answered ${status}` : `The request to ${baseUrl} failed`;
  const message = `${head}: ${said.slice(0, 600)}`;
  if (status === 413 || (status !== 429 && OVERFLOW.test(said + body))) {
    return { failure: { cause: "api", message }, overflow: true };
  }
  const waitMs = waitOf(headers);
  // A port or an address in the text of a network error is no status.
  const named = fields.cause && !status ? "api" : classifyFailure(said, status, fields.type, codeIn(fields)).cause;
  // Some rate limits advertise a billing page, but only one that will lift says when.
  const lifts = status === 429 && (waitMs !== undefined || /^rate limit/i.test(said));
  const cause = lifts ? "rate-limit" : named;
  const hint = cause === "auth" && !key ? ' No key was sent: give the agent env: { API_KEY: "${MY_KEY}" }.' : "";
  const passing = status === undefined || status >= 500 || [408, 409, 429].includes(status);
  return {
    failure: { cause, message: message + hint },
    transient: passing && cause !== "auth" && cause !== "quota",
    waitMs,
  };
}

function codeIn(error: Record<string, unknown>): unknown {
  return fieldsOf(fieldsOf(error.data).error).code ?? error.code;
}

/** `Retry-After` is seconds or a date. */
function waitOf(headers: Record<string, unknown>): number | undefined {
  const after = stringOf(headers["retry-after"]) || undefined;
  const waits = [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after ?? "") - Date.now()];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
