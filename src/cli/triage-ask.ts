import { createInterface } from "node:readline";
import { terminalText } from "../input/inert.ts";
import { type Decision, storeDecision, type TriageGroup } from "../score/triage.ts";
import { colors, print } from "./output.ts";
import { decisionText, questionText } from "./triage-text.ts";

const CHOICES = ["yes", "no", "skip", "quit"] as const;
type Choice = (typeof CHOICES)[number];

/** Asks about each finding in turn. Each answer is stored at once, so that stopping early loses none. */
export async function askForRulings(out: string, groups: TriageGroup[]): Promise<Decision[]> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  let isClosed = false;
  terminal.on("close", () => {
    isClosed = true;
  });
  // The iterator keeps lines that are typed ahead, and ends at Ctrl-C or Ctrl-D.
  const typed = terminal[Symbol.asyncIterator]();
  const choose = async (question: string): Promise<Choice> => {
    for (;;) {
      terminal.setPrompt(`${question} [y]es, [n]o, [s]kip, [q]uit: `);
      if (!isClosed) terminal.prompt();
      const { done, value } = await typed.next();
      if (done) return "quit";
      const answer = value.trim().toLowerCase() || "skip";
      const choice = CHOICES.find((known) => known.startsWith(answer));
      if (choice) return choice;
    }
  };
  const questions = groups.flatMap((group) => group.map((item) => ({ group, item })));
  const decisions: Decision[] = [];
  try {
    for (const [at, { group, item }] of questions.entries()) {
      print(`\n${colors.dim(`[${at + 1}/${questions.length}]`)} ${questionText(group, item)}\n\n`);
      const choice = await choose(
        item.defect ? terminalText(`Does it describe "${item.defect.id}"?`) : "Is it a real fault?",
      );
      if (choice === "quit") break;
      if (choice === "skip") continue;
      const decision = { item, accepted: choice === "yes" };
      storeDecision(out, decision);
      decisions.push(decision);
      print(decisionText(decision));
    }
  } finally {
    terminal.close();
  }
  return decisions;
}
