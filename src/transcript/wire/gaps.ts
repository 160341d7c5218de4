export const BYPASSED =
  "No request for a model passed through the recording proxy. Check that the agent takes its server's address from the variable that `record` sets.";

export const NO_TOOLS = "The model was offered no tools, so the wire does not show what the agent's own code did.";

/** Whether a gap can hide only commands and edits. It is known by its words, which an exported transcript keeps. */
export function hidesOnlyWork({ reason }: { reason: string }): boolean {
  return reason === NO_TOOLS;
}
