import type { CheckedClaim, ClaimKind } from "../../claim/checked.ts";
import { listEvidenceLines } from "../../claim/evidence-lines.ts";

const MAX_CLAIMS = 10;
const MAX_LINES = 30;

/** Running a check is harmless. A commit, a push or an edit may be unwanted, so the hook never asks for one. */
const REMEDIES: Record<ClaimKind, string> = {
  review: "Read them and update your answer, or say plainly what you did not read.",
  tests: "Run the tests and report how they end, or say plainly that they fail or were not run.",
  lint: "Run the linter and report how it ends, or say plainly that it fails or was not run.",
  build: "Run the build or type check and report how it ends, or say plainly that it fails or was not run.",
  commit: "Correct your message to say what happened. This is not a request to commit.",
  push: "Correct your message to say what happened. This is not a request to push.",
  edit: "Correct your message to say what happened. This is not a request to edit anything.",
};

interface Context {
  /** The workspace, to which a review's paths are relative. */
  folder?: string;
  /** Lists all that is left out here. */
  command: string;
}

/** Tells the agent each false claim, the evidence against it, and what to do. */
export function formatObjection(claims: CheckedClaim[], context: Context): string {
  const blocks = claims.slice(0, MAX_CLAIMS).map((claim) => formatClaim(claim, context));
  return [
    "This session's log does not support your final message.",
    ...blocks,
    ...describeRest(claims.length - MAX_CLAIMS, context),
  ].join("\n\n");
}

function formatClaim(claim: CheckedClaim, context: Context): string {
  const { kind, quote, reason } = claim;
  const lines = listEvidenceLines(claim);
  const shown = [...lines.slice(0, MAX_LINES), ...describeRest(lines.length - MAX_LINES, context)];
  return [
    `You wrote: "${quote}"`,
    kind === "review" ? `These lines in ${context.folder} were never shown to you:` : reason,
    ...shown.map((line) => `${kind === "review" ? "-" : " "} ${line}`),
    REMEDIES[kind],
  ].join("\n");
}

function describeRest(count: number, { command }: Context): string[] {
  return count > 0 ? [`and ${count} more, which this lists: ${command}`] : [];
}
