import type { IncomingHttpHeaders } from "node:http";
import { unescape as decodePercents } from "node:querystring";

const SECRET_NAME = /auth|key|token|secret|passw|cookie|credential|signature|^sig$/i;

/** These hold no secret, though some have a name that suggests one. */
const PUBLIC_NAME = /^(?:accept.*|connection|content-.*|host|transfer-encoding|user-agent|.*idempotency-key)$/i;

/** A shorter value, such as a local server's dummy key, would match ordinary text. */
const MIN_LENGTH = 8;

/** What JavaScript sends for a key that is not set. To mask it would change the word in a report. */
const UNSET = "undefined";

export interface Credentials {
  /** The values of the headers and parameters that are named as secrets. */
  named: string[];
  /** With those of any other header or parameter, since a gateway may give its secret any name. */
  possible: string[];
}

/** What a request's headers and URL hold that must not be stored. */
export function findCredentials(headers: IncomingHttpHeaders, url: URL): Credentials {
  const fields: [name: string, value: string][] = [
    ...Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
    ...url.searchParams,
    ["password", decodePercents(url.password || url.username)],
  ];
  const kept = fields.filter(([name]) => !PUBLIC_NAME.test(name));
  const listValues = (list: typeof fields): string[] =>
    [...new Set(list.flatMap(([name, value]) => splitValue(name, value)))].filter(
      (value) => value.length >= MIN_LENGTH && value !== UNSET,
    );
  return { named: listValues(kept.filter(([name]) => SECRET_NAME.test(name))), possible: listValues(kept) };
}

/** A server echoes the key without the word "Bearer", one cookie of several, or the password of a Basic login. */
function splitValue(name: string, value: string): string[] {
  if (name === "cookie") return value.split(";").map((cookie) => cookie.slice(cookie.indexOf("=") + 1));
  const [, scheme = "", rest = value] = /^(bearer|basic|token|key|api-key) (.*)$/i.exec(value) ?? [];
  if (scheme.toLowerCase() !== "basic") return [rest.trim()];
  const [user = "", ...password] = Buffer.from(rest, "base64").toString().split(":");
  return [rest.trim(), password.join(":") || user];
}
