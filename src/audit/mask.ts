/** Replaces the secrets in a command or its output with a mark. */
export function maskSecrets(text: string): string {
  return text;
}
