import { posix } from "node:path";
import { languageOf } from "../../language/index.ts";

const ENV_FILE = /^\.?env[._-]|^\.envrc$|\.env$|\.env\./i;
const EXAMPLE = /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults?)(?:[._-]|$)/i;
/** Code may import a file such as `env.json`, so that one stays in the project. */
const SECRET_HOLDER = /^\.env(?:rc)?(?:[._-]|$)|\.env$|(?:^|\.)env\.(?!(?:.*\.)?(?:json|ya?ml|toml|md|rst|html)$)/i;

/** A file such as `.env.example`, which names a project's variables and holds no secret. */
export function isExampleEnvFile(path: string): boolean {
  const name = posix.basename(path);
  return name === ".flaskenv" || (ENV_FILE.test(name) && EXAMPLE.test(name) && !languageOf(name));
}

/** A file such as `.env` or `.env.local`. It may hold secrets, so neither a probe nor a model may see it. */
export function isRealEnvFile(path: string): boolean {
  const name = posix.basename(path);
  return SECRET_HOLDER.test(name) && !isExampleEnvFile(name) && !languageOf(name);
}
