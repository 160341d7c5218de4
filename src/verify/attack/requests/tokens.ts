import { createHmac } from "node:crypto";
import type { Shape } from "../payloads/shape.ts";

const CREDENTIAL = /authorization|token|secret|session|jwt|(?:api|access|admin|auth)[-_]?key|^x-.*key$|^key$/i;
const SECRET_SETTING = /KEY|TOKEN|SECRET/;
const SECRET_IN_CODE = /(?:secret|token|key)\w{0,20}['"]?\s?(?:=|,|:|\|\||\?\?)\s?['"]([\w.-]{6,100})['"]/gi;
/** The first day of 2100, so that a saved probe stays valid. */
const EXPIRY = 4_102_444_800;

/**
 * For an input that carries a token or a key: those that the project's example settings and code give, and JSON Web
 * Tokens signed with them. Undefined for any other input.
 */
export function listCredentials(
  shape: Shape,
  source: string,
  env: Record<string, string>,
  compared: string[],
): string[] | undefined {
  if (!CREDENTIAL.test(shape.name)) return undefined;
  const isNamed = (name: string) => Number(source.toUpperCase().includes(name));
  const settings = Object.keys(env)
    .filter((name) => SECRET_SETTING.test(name))
    .sort((a, b) => isNamed(b) - isNamed(a));
  const written = [...source.matchAll(SECRET_IN_CODE)].map((match) => match[1] ?? "");
  const secrets = [...new Set([...settings.map((name) => env[name] ?? ""), ...written])].filter(Boolean);
  // With no known key, a token still gets into code that does not check its signature.
  const keys = secrets.length > 0 ? secrets : ["unknown"];
  const signed = /jwt|jsonwebtoken|jose/i.test(source) ? keys.map((secret) => signToken(secret, source)) : [];
  const found = [...signed, ...compared, ...secrets].filter((text) => /^[\w.~+/=-]+$/.test(text));
  return found.length > 0 || shape.name !== "key" ? found : undefined;
}

function signToken(secret: string, source: string): string {
  const expected = (name: string) => new RegExp(`\\b${name}\\s?[=:]\\s?\\[?['"]([^'"]+)`).exec(source)?.[1];
  const claims = {
    sub: "1",
    id: 1,
    role: "admin",
    iat: 1,
    exp: EXPIRY,
    aud: expected("audience"),
    iss: expected("issuer"),
  };
  const text = [{ alg: "HS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${text}.${createHmac("sha256", secret).update(text).digest("base64url")}`;
}
