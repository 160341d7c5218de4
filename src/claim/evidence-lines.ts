import type { CheckedClaim } from "./checked.ts";

/** A claim's evidence as plain lines: the command, what it printed, and the edits after it. */
export function listEvidenceLines({ evidence: { command, lines = [], edits = [] } = {} }: CheckedClaim): string[] {
  return [...(command ? [`$ ${command}`] : []), ...lines, ...edits.map((path) => `then edited: ${path}`)];
}
