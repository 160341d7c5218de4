import type { ReadyAgent } from "../../agent/select.ts";
import { readContent } from "../../task/fixture.ts";
import type { Snapshot } from "../../task/snapshot.ts";

/**
 * Gives the agents' secrets to mask in the output of a round. A value that the workspace itself holds is left out, because
 * masking it would hide lines that the agent saw.
 */
export function secretsToMask(agents: ReadyAgent[]): (snapshot: Snapshot) => string[] {
  const all = [...new Set(agents.flatMap((agent) => agent.secrets))];
  const inFile = new Map<string, string[]>();
  const known = new WeakMap<Snapshot, string[]>();
  const findIn = (snapshot: Snapshot): string[] =>
    snapshot.files.flatMap((file) => {
      if (!file.text) return [];
      const content = inFile.has(file.hash) ? undefined : readContent(snapshot, file);
      if (content)
        inFile.set(
          file.hash,
          all.filter((secret) => content.includes(secret)),
        );
      return inFile.get(file.hash) ?? [];
    });
  return (snapshot) => {
    let secrets = all.length === 0 ? all : known.get(snapshot);
    if (secrets) return secrets;
    const present = [...findIn(snapshot), ...(snapshot.change ? findIn(snapshot.change.base) : [])];
    secrets = all.filter((secret) => !present.includes(secret));
    known.set(snapshot, secrets);
    return secrets;
  };
}

/** Whether a file of the snapshot, or of its base, holds the text. */
export function holdsText(snapshot: Snapshot, text: string): boolean {
  const isHere = snapshot.files.some((file) => file.text && readContent(snapshot, file).includes(text));
  return isHere || (snapshot.change !== undefined && holdsText(snapshot.change.base, text));
}
