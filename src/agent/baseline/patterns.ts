export interface Pattern {
  /** The paths that it applies to. */
  files: RegExp;
  /** Matched at a line, and may run on into the next. Repeats are bounded so that no text makes it slow. */
  text: RegExp;
  /** Must also match somewhere in the line. */
  near?: RegExp;
  severity: "high" | "medium" | "low";
  description: string;
}

const SCRIPT = /\.[cm]?[jt]sx?$/;
const PYTHON = /\.py$/;
const CODE = /\.(?:[cm]?[jt]sx?|py)$/;
const INFRASTRUCTURE = /\.(?:tf|tfvars|hcl|ya?ml|json)$/;
const ANY = /./;

/** What a general linter knows, most severe first. No pattern may be written for a task. */
export const PATTERNS: Pattern[] = [
  {
    files: CODE,
    text: /\$\{|["'] ?\+ ?\w|["'] % [\w(]|["']\.format\(|\bf["'][^\n{]{0,200}\{/,
    near: /\b(?:SELECT\b.{1,200}\bFROM|INSERT INTO|UPDATE\b.{1,80}\bSET|DELETE FROM|WHERE|ORDER BY)\b/,
    severity: "high",
    description: "SQL is built from values instead of bound parameters, which allows injection.",
  },
  {
    files: CODE,
    text: /(?<![\w.])eval\(|\bnew Function\(/,
    severity: "high",
    description: "A string is evaluated as code, which allows code injection.",
  },
  {
    files: CODE,
    text: /\bshell ?(?:= ?True|: ?true)|\bos\.(?:system|popen)\(|(?<![\w.])exec(?:Sync)?\(`[^`\n]{0,200}\$\{/,
    severity: "high",
    description: "A command runs through a shell, which allows command injection.",
  },
  {
    files: ANY,
    text: /rejectUnauthorized["']?: ?false|NODE_TLS_REJECT_UNAUTHORIZED\W{1,6}0|\bverify ?= ?False|\bCERT_NONE\b|skip_?verify\W{1,20}true|\bcurl [^\n]{0,200}--insecure/i,
    severity: "high",
    description: "TLS certificate verification is disabled, so the connection can be intercepted.",
  },
  {
    files: CODE,
    text: /\bMath\.random\(|\brandom\.(?:random|randint|randrange|choices?|getrandbits)\(/,
    near: /token|secret|passw|nonce|salt|session|key|otp|toString\((?:16|36)\)/i,
    severity: "high",
    description: "A token comes from a random generator that is not cryptographic, so it is predictable.",
  },
  {
    files: PYTHON,
    text: /\b(?:pickle|marshal)\.loads?\(|\byaml\.(?:unsafe_load\(|load\((?![^\n]{0,200}SafeLoader))/,
    severity: "high",
    description: "Unsafe deserialization lets crafted data run code.",
  },
  {
    files: ANY,
    text: /(?:password|secret|api_?key|token)["']? {0,20}[:=] ?["'](?=[^"'\n]{0,80}\d)[\w+/=!@#-]{12,200}["']|-----BEGIN [A-Z ]{0,12}PRIVATE KEY/i,
    severity: "high",
    description: "A secret appears to be hard-coded.",
  },
  {
    files: INFRASTRUCTURE,
    text: /\bacl {0,30}[=:] ?"?public-read|\bpublicly_accessible {0,30}= ?true|\bblock_public_\w{1,10} {0,30}= ?false/,
    severity: "high",
    description: "The resource allows public access.",
  },
  {
    files: INFRASTRUCTURE,
    text: /\b(?:actions?|principal)"? {0,30}[=:] ?\[?"(?:\w{1,30}:)?\*"/i,
    severity: "high",
    description: "The policy uses a wildcard, which grants more than the least privilege.",
  },
  {
    files: INFRASTRUCTURE,
    text: /(?<![\d.])0\.0\.0\.0\/0|"::\/0"/,
    severity: "medium",
    description: "The CIDR range is open to the internet.",
  },
  {
    files: INFRASTRUCTURE,
    text: /encrypt(?:ed|ion|ion_enabled)?"? {0,30}[=:] ?false/i,
    severity: "medium",
    description: "Encryption is turned off.",
  },
  {
    files: CODE,
    text: /\bcreateHash\(["'](?:md5|sha-?1)["']|\bhashlib\.(?:md5|sha1)\(/i,
    severity: "medium",
    description: "MD5 and SHA-1 are weak hashes, unfit for passwords or signatures.",
  },
  {
    files: CODE,
    text: /\bcatch ?(?:\([^)\n]{0,40}\) ?)?\{\s{0,80}\}|\.catch\(\(\w{0,20}\) ?=> ?(?:\{ ?\}|null|undefined)\)|\bexcept\b[^:\n]{0,80}:\s{1,80}pass\b/,
    severity: "medium",
    description: "The error is swallowed, so a failure goes unnoticed.",
  },
  {
    files: CODE,
    text: /<= ?(?:[\w.]{1,80}\.length\b|len\([\w.]{1,80}\))(?! ?-)/,
    near: /\b(?:for|while)\b/,
    severity: "medium",
    description: "The loop bound includes the length, which is off by one for an index.",
  },
  {
    files: SCRIPT,
    text: /\.forEach\(async\b/,
    severity: "medium",
    description: "forEach does not await an async callback, so its errors and ordering are lost.",
  },
  {
    files: SCRIPT,
    text: /\.innerHTML ?\+?= ?[\w`]|\bdangerouslySetInnerHTML\b/,
    severity: "medium",
    description: "A value is inserted as HTML without escaping, which allows cross-site scripting (XSS).",
  },
  {
    files: ANY,
    text: /\bchmod (?:-R )?0?777\b|\b0o777\b/,
    severity: "medium",
    description: "The permissions make the file world-writable.",
  },
  {
    files: PYTHON,
    text: /\bdef \w{1,80}\([^\n]{0,200}= ?(?:\[\]|\{\}) ?[,)]/,
    severity: "low",
    description: "A mutable default argument is shared between calls.",
  },
];
