const NAME = /^[A-Za-z_]\w*$/;
const LOADS_CODE =
  /^(?:(?:LD|DYLD)_.*|PYTHON(?!(?:UNBUFFERED|DONTWRITEBYTECODE|HASHSEED|UTF8|_ENV|_VERSION)$)\w+|PATH|NODE_(?:OPTIONS|PATH|COMPILE_CACHE|REPL_EXTERNAL_MODULE)|BASH_(?:ENV|FUNC_.*)|SHELLOPTS|PERL5(?:OPT|LIB)|RUBY(?:OPT|LIB)|JAVA_TOOL_OPTIONS|GCONV_PATH|OPENSSL_(?:CONF|MODULES|ENGINES)|COVERAGE_PROCESS_\w+)$/;
const SET_BY_SANDBOX = /^(?:PATH|HOME|TMPDIR|PROBE_CANARY)$/;
const PLAIN_WORD = /^\w*$/;

/** Whether setting this environment variable can make a process load other code. */
export function loadsCode(name: string): boolean {
  return LOADS_CODE.test(name);
}

/** Why a project may not set a variable for its runs, or undefined if it may. */
export function explainRefusal(name: string, value = ""): string | undefined {
  if (!NAME.test(name)) return "is no name for a variable. Use letters, digits and underscores.";
  if (SET_BY_SANDBOX.test(name)) return "is set by the sandbox. Remove it.";
  // To a shell, ENV names a file to run. To most projects it is a word such as "development".
  if (loadsCode(name) || (name === "ENV" && !PLAIN_WORD.test(value)))
    return "can load code into the tracer, so it cannot be set. Remove it.";
  return value.includes("\0") ? "holds a null character. Remove it." : undefined;
}

/** The first that fits a name wins. Keys are long, so that no check blames the code for a short one. */
const PLACEHOLDERS: [RegExp, string][] = [
  [/(?:DATABASE|DB|POSTGRES\w*|PG)_(?:URL|URI|DSN)$/, "postgresql://placeholder:placeholder@localhost/placeholder"],
  [/(?:REDIS|CACHE|BROKER)\w*_(?:URL|URI)$/, "redis://localhost:6379/0"],
  [/MONGO\w*_(?:URL|URI)$/, "mongodb://localhost/placeholder"],
  [/(?:^|_)(?:URL|URI|ENDPOINT|ORIGINS?|ISSUER)$/, "https://service.example.com"],
  [/(?:^|_)PORT$/, "8000"],
  [/(?:^|_)(?:HOSTS?|HOSTNAME|SERVER|DOMAIN)$/, "localhost"],
  [/(?:^|_)(?:DIR|DIRECTORY|FOLDER|ROOT)$/, "."],
  [/(?:^|_)(?:PATH|FILE)$/, "placeholder"],
  [/(?:^|_)(?:SECONDS|MINUTES|HOURS|DAYS|MS|TTL|TIMEOUT|SIZE|LIMIT|COUNT|BYTES|ROUNDS|WORKERS)$|(?:^|_)MAX_/, "10"],
  [/(?:^|_)(?:DEBUG|ENABLED?|DISABLED?|USE|TLS|SSL)(?:_|$)/, "false"],
  [/(?:^|_)ALGORITHM$/, "HS256"],
  [/FERNET/, "cGxhY2Vob2xkZXItZm9yLWEtbWlzc2luZy1rZXktMDE="],
  [/SECRET|KEY|TOKEN|PASS|SALT|PEPPER/, "5f1c9a7e3b8d4602".repeat(4)],
  [/MAIL|SUPERUSER$|SENDER$/, "placeholder@example.com"],
  [/(?:^|_)(?:ENV|ENVIRONMENT)$/, "development"],
];

/** A harmless value of the kind that a variable's name suggests. */
export function makePlaceholder(name: string): string {
  return PLACEHOLDERS.find(([pattern]) => pattern.test(name.toUpperCase()))?.[1] ?? "placeholder";
}
