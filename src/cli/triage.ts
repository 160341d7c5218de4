import type { Command } from "commander";
import { scoreOut } from "../score/folder.ts";
import { collectCases, findDecisions, groupCases, storeDecision, type TriageGroup } from "../score/triage.ts";
import { repeatFlag } from "./flags.ts";
import { print, printJson } from "./output.ts";
import { showResults } from "./results.ts";
import { askForRulings } from "./triage-ask.ts";
import { decisionText, listText, openText } from "./triage-text.ts";

interface Flags {
  accept?: string[];
  reject?: string[];
  all?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("[dir]", "a folder that run or import wrote", "out")
    .option("--accept <id>", "rule that this finding describes its defect (repeatable)", repeatFlag)
    .option("--reject <id>", "rule that it does not (repeatable)", repeatFlag)
    .option("--all", "include hits, and findings that a person has ruled on")
    .option("--json", "print the groups of findings, and ask nothing")
    .action(triage);
}

async function triage(out: string, { accept = [], reject = [], all, json }: Flags): Promise<void> {
  const listGroups = (): TriageGroup[] => groupCases(collectCases(out).filter(({ isOpen }) => all || isOpen));
  if (accept.length + reject.length > 0) {
    const decisions = findDecisions(out, accept, reject);
    for (const decision of decisions) storeDecision(out, decision);
    if (!json) {
      print(decisions.map(decisionText).join("\n"));
      return scoreAndShow(out);
    }
    scoreOut(out);
  }
  const groups = listGroups();
  if (json) return printJson({ groups: groups.map(groupJson) });
  if (groups.length === 0 || !process.stdin.isTTY || !process.stdout.isTTY) return print(listText(groups, out));
  print(openText(groups.flat()));
  if ((await askForRulings(out, groups)).length > 0) scoreAndShow(out);
  else print("\nNo ruling was stored.");
}

function scoreAndShow(out: string): void {
  print(`\n${openText(collectCases(out))}\n\n`);
  showResults(scoreOut(out), out, false);
}

function groupJson(group: TriageGroup): object {
  const [{ task, file, defect }] = group;
  return {
    task,
    file: defect?.file ?? file,
    defect: defect?.id ?? null,
    why: defect?.why,
    findings: group.map(({ id, description, attempts, status, file, lines, ruling }) => ({
      id,
      description,
      attempts,
      status,
      file,
      line: lines?.[0],
      endLine: lines?.[1],
      ruling,
    })),
  };
}
