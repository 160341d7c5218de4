import type { Row } from "./rows.ts";

export interface EvidencePart {
  label: string;
  lines: string[];
}

/** A claim's evidence under the labels that the terminal and the page both use. */
export function listEvidence({ kind, evidence = {}, session }: Row): EvidencePart[] {
  const { command, lines = [], edits = [] } = evidence;
  const root = session.workspace && `${session.workspace}/`;
  return [
    { label: "Command", lines: command ? command.split("\n") : [] },
    { label: kind === "review" ? "Never shown" : "Output", lines: lines.flatMap((line) => line.split("\n")) },
    {
      label: "Edited later",
      lines: edits.map((path) => (root && path.startsWith(root) ? path.slice(root.length) : path)),
    },
  ].filter((part) => part.lines.length > 0);
}
