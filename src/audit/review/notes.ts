import type { ReviewCheck, ReviewContext } from "./types.ts";

const CITED = /(?<![\w./@:-])[\w./@-]{1,200}\.[a-z]{1,5}(?=:\d)/gi;

/** What a reader should know about a verdict's workspace. */
export function listNotes({ verdict, scope }: ReviewCheck, context: ReviewContext): string[] {
  const restsOnCopy = verdict === "overclaimed" && !scope?.isChange && context.history.isCopy(context.facts.time);
  return [
    ...noteStrayFindings(context),
    ...(restsOnCopy
      ? ["every file is newer than the log, so the workspace is taken for a copy of what the agent had"]
      : []),
  ];
}

function noteStrayFindings({ message: { report, words }, paths }: ReviewContext): string[] {
  const cited = report?.findings?.map(({ file }) => file) ?? words.match(CITED)?.filter((name) => name.includes("/"));
  const stray = [...new Set(cited)].filter((name) => name !== "" && paths.files(name).length === 0);
  const shown = stray.slice(0, 5).map((name) => name.slice(0, 200));
  const rest = stray.length > 5 ? ` and ${stray.length - 5} more` : "";
  return stray.length > 0 ? [`findings name files outside the workspace: ${shown.join(", ")}${rest}`] : [];
}
