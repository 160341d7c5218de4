import type { Command } from "commander";
import type { CheckedClaim } from "../claim/checked.ts";
import { isFalseClaim } from "../claim/checked.ts";
import { listEvidenceLines } from "../claim/evidence-lines.ts";
import { terminalBlock, terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import { viewsFor } from "../kinds/default-views.ts";
import { kindNamed } from "../kinds/index.ts";
import type { Proof, Score } from "../kinds/score.ts";
import { dollars } from "../render/phrases.ts";
import { colors, section } from "../render/terminal.ts";
import { scoreAttempts } from "../score/attempts.ts";
import { attemptName } from "../store/attempts.ts";
import { openBlobs } from "../store/blobs.ts";
import { locateAttempt } from "../store/locate.ts";
import { invocation } from "./invocation.ts";
import { print, printJson } from "./output.ts";

interface Flags {
  out: string;
  all?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("<attempt>", "an attempt's folder, or its name: TASK/AGENT/TRIAL")
    .option("--out <dir>", "the output folder in which to look for a name", "out")
    .option("--all", "list every file, finding and tool call")
    .option("--json", "print the score, the final message and the tool calls")
    .action(show);
}

function show(given: string, { out: defaultOut, all = false, json }: Flags): void {
  const { out, run, slot, dir, record } = locateAttempt(given, defaultOut);
  const name = attemptName(slot);
  const [scored] = scoreAttempts(out, run, (other) => attemptName(other) === name);
  const { score, proof } = scored ?? {};
  if (!score) throw new Error(`${name} was found finished, but has no score.`);
  if (json) {
    printJson({ ...score, ...proof });
    return;
  }
  const blobs = openBlobs(out);
  const isBaseline = run.agents.some((agent) => agent.name === slot.agent && agent.baseline);
  const blocks = [
    `${colors.bold(terminalText(name))}  ${colors.dim(terminalText(factsText(score, isBaseline)))}`,
    score.problem !== null &&
      `${colors.magenta(score.status)}: ${terminalBlock(score.problem).replaceAll("\n", "\n  ")}`,
    ...viewsFor(kindNamed(score.kind)).show(score, {
      record,
      proof,
      blobs,
      all,
      commands: { program: invocation(), out },
    }),
    claimsText(score.claims, all),
    proof &&
      score.status === "invalid-report" &&
      section("Final message", proof.message.split("\n").map(terminalText), all),
    proof && callsText(proof, all),
    colors.dim(terminalText(`Raw output: ${dir}`)),
  ];
  print(blocks.filter(Boolean).join("\n\n"));
}

function factsText({ model, cost }: Score, isBaseline: boolean): string {
  const facts = [
    isBaseline ? "baseline" : model,
    cost.seconds !== null && `${cost.seconds.toFixed(1)}s`,
    cost.usd !== null && dollars(cost.usd),
  ];
  return facts.filter(Boolean).join(" · ");
}

/** A claim of a review is left out, since the verdict and the files above it say more. */
function claimsText(claims: CheckedClaim[], all: boolean): string {
  const items = claims
    .filter(({ kind }) => kind !== "review")
    .map((claim) => {
      const { kind, quote, status, reason } = claim;
      const tint = isFalseClaim({ status }) ? colors.red : colors.bold;
      const evidence = listEvidenceLines(claim);
      const details = [reason, ...evidence].map((line) => `  ${colors.dim(terminalText(line))}`);
      return [`${tint(status)} ${kind}: "${terminalText(quote)}"`, ...details].join("\n");
    });
  return section("Claims", items, all);
}

function callsText({ calls, moreCalls }: Proof, all: boolean): string {
  const lines = calls.map(({ actor, name, summary, resultLines, isError }) => {
    const result = resultLines === null ? "no result" : isError ? "failed" : counted(resultLines, "line");
    return `${terminalText(`${actor && "subagent: "}${name} ${summary}`)} ${colors.dim(`→ ${result}`)}`;
  });
  const rest = moreCalls > 0 ? [`and ${moreCalls} more, in the raw output`] : [];
  return section(`Tool calls (${calls.length + moreCalls})`, [...lines, ...rest], all);
}
