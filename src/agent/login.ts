import { readSavedLogin } from "./login/saved.ts";
import { findLoginSecrets } from "./login/secrets.ts";

export { borrowLogin } from "./login/borrow.ts";

/** The tokens in a saved login, for masking. */
export function readLoginSecrets(path: string): string[] {
  return findLoginSecrets(readSavedLogin(path)?.fields);
}
