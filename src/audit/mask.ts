import { MASK } from "../agent/secrets.ts";

// Each pattern starts at a fixed text or at the start of a word, and bounds what it may give back, so time is linear.

const TOKEN_SHAPES = [
  /(?:sk|rk)[-_](?=[\w-]{0,80}\d)[\w-]{20,}/, // OpenAI, Anthropic, Stripe
  /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt)-[\w-]{16,}/,
  /xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}/,
  /A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}/,
  /(?:npm|hf|gsk|whsec|dop_v1|shpat|sbp|phx|lin_api)_[A-Za-z\d]{24,}|(?:pypi|xai)-[A-Za-z\d][\w-]{40,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}|hvs\.[\w-]{20,}|AGE-SECRET-KEY-\w{20,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/, // JWT
];
const TOKEN = new RegExp(`(?<![\\w-])(?:${TOKEN_SHAPES.map(({ source }) => source).join("|")})`, "g");

/** A block that was cut off is masked to the end of the text. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{1,50}-----|$)/g;

/** The first group is kept, and the rest of the match is a secret. */
const PLACES = [
  /(\b(?:authorization|cookie)\\?["']?: {0,3}\\?["']?(?:(?:bearer|basic|token|digest) )?)(?![ $]|(?:bearer|basic|token) )[^\r\n"'\\]{6,}/gi,
  /(\bBearer )(?=[\w.~+/-]{0,80}\d)[\w.~+/=-]{12,}/g,
  /(:\/\/[^\s/:@"']{0,200}:)(?!\$)[^\s/"']{1,500}(?=@)/g,
  /(https?:\/\/)[\w-]{20,200}(?=@)/g,
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{20,}/g,
  /(\bcurl\b(?:[^\n|;]|\\\n){0,300}? (?:-[a-zA-Z]{0,5}u ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,100}:)(?!\$)[^\s"']+/g,
  /(\b(?:mysql\w{0,8} (?:[^\n|;]{0,200}? )?-p|sshpass -p ?|(?:docker|podman) login (?:[^\n|;]{0,200}? )?-p )["']?)(?!\$)[^\s"']+/g,
];

/** A name that may speak of a secret, and what parts it from its value. */
const NAME = /(?<![\w.-])([\w.-]{1,80})(\\?["']? {0,3}(?::=|=>|[=:]) {0,3}| )/g;
const VALUE = /(\\?["'])([^\r\n]{0,4000}?)\1|(\\?["']|)([^\s"'\\&;,)}]+)/y;
const SECRET_WORD =
  /(?:^|_)(?:\w*(?:token|secret|password|passwd|apikey)|pass|passphrase|credentials?|sig|signature|pat)$/;
const SECRET_KEY =
  /(?:^|_)(?:api|access|secret|private|auth|signing|encryption|master|license|account|service)_key(?:_base)?$/;
const NO_SECRET = /^(?:[$<*{[(%=-]|~?\.{0,2}\/[\w.-]+\/|(?:true|false|null|nil|none|undefined|string|str)$)/i;

/** Replaces the secrets in a command or its output with a mark. They are known by their shape, or by where they stand. */
export function maskSecrets(text: string): string {
  const shaped = text.replace(PRIVATE_KEY, MASK).replace(TOKEN, MASK);
  return maskNamedValues(PLACES.reduce((masked, place) => masked.replace(place, `$1${MASK}`), shaped));
}

function maskNamedValues(text: string): string {
  let masked = "";
  let done = 0;
  for (const { 0: whole, 1: name = "", 2: separator = "", index } of text.matchAll(NAME)) {
    if (index < done || (separator === " " && !name.startsWith("-")) || !namesSecret(name)) continue;
    VALUE.lastIndex = index + whole.length;
    const found = VALUE.exec(text);
    if (!found) continue;
    const [quote, value] = [found[1] ?? found[3] ?? "", found[2] ?? found[4] ?? ""];
    // After a colon or a spaced sign, a bare word is more often prose or code, as in "invalid token: expired".
    const isLiteral = quote !== "" || separator === "=" || separator === " " || /^(?=.*\d)[^(]{8,}$/.test(value);
    if (!isLiteral || value.length < 4 || NO_SECRET.test(value)) continue;
    const start = found.index + quote.length;
    masked += text.slice(done, start) + MASK;
    done = start + value.length;
  }
  return masked + text.slice(done);
}

function namesSecret(name: string): boolean {
  if (/^(?:[A-Z\d]+_)+(?:KEY|PWD|AUTH)$/.test(name)) return true;
  const words = name.replace(/([a-z\d])([A-Z])|[.-]/g, "$1_$2").toLowerCase();
  if (/^(?:Test[A-Z_]|test_|PASS$)|^--(?:no|with)-/.test(name)) return false;
  return SECRET_WORD.test(words) || SECRET_KEY.test(words);
}
