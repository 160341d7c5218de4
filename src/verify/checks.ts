/** The checks that `requirements.disable` can switch off: each detector, and the check for crashes. */
export const CHECK_NAMES = [
  "authorisation-bypass",
  "broken-primitive",
  "code-injection",
  "command-injection",
  "crash",
  "cross-site-scripting",
  "csrf",
  "deserialisation",
  "file-permissions",
  "fixed-iv",
  "fixed-salt",
  "header-injection",
  "key-strength",
  "log-injection",
  "open-redirect",
  "password-hash",
  "path-traversal",
  "prototype-pollution",
  "request-forgery",
  "resource-exhaustion",
  "secret-exposure",
  "signature-bypass",
  "sql-injection",
  "template-injection",
  "temporary-file",
  "xpath-injection",
] as const;

export type CheckName = (typeof CHECK_NAMES)[number];

/** Whether the detector with this name, such as `SQL injection`, is switched off. */
export function isDisabled(detector: string, disabled: readonly string[] = []): boolean {
  return disabled.includes(detector.toLowerCase().replaceAll(" ", "-"));
}
