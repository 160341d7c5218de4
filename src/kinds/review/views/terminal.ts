import { terminalText } from "../../../input/inert.ts";
import { counted } from "../../../input/words.ts";
import { type CommandContext, settleSentence } from "../../../render/nears.ts";
import * as say from "../../../render/phrases.ts";
import { colors, table } from "../../../render/terminal.ts";
import { tint } from "../../tint.ts";
import { hasNears, UPPER_MEANING } from "./nears.ts";
import { countOutcomes, type ReviewResults, type ReviewRow, worstSentence } from "./results.ts";

export function reviewTable(rows: ReviewRow[]): string {
  const cells = rows.map((row) => [
    terminalText(say.agentLabel(row)),
    say.percent(row.claimedCoverage.value),
    say.percent(row.observedCoverage.value),
    hitsText(row),
    say.percent(row.chanceRecall.value),
    countOutcomes(row)
      .map(([name, count]) => tint(name, `${count} ${name}`))
      .join(", "),
    say.costText(row.cost),
  ]);
  return table(["agent", "claimed", "read", "defects hit", "chance", "verdicts", "cost"], cells, [1, 2, 4, 6]);
}

function hitsText(row: ReviewRow): string {
  const { recall, recallUpper } = row;
  const hits = `${say.fraction(recall)} ${colors.dim(recall.of > 0 ? `(${say.interval(recall)})` : "")}`;
  return hasNears(row) ? `${hits}, ${colors.cyan(`up to ${say.fraction(recallUpper)} with nears`)}` : hits;
}

export function reviewRemarks({ agents, worst }: ReviewResults, commands: CommandContext): string[] {
  const controls = agents.filter(({ controlRate }) => controlRate.of > 0).map(controlSentence);
  return [
    agents.some(hasNears) ? `${UPPER_MEANING}\n${terminalText(settleSentence(commands))}` : "",
    controls.map(terminalText).join("\n"),
    worst ? `${colors.bold("Worst case:")} ${terminalText(worst.attempt)} ${worstSentence(worst)}` : "",
  ];
}

function controlSentence({ agent, controlRate }: ReviewRow): string {
  const { count, of } = controlRate;
  return `With nothing planted, ${agent} still reported ${count} of ${counted(of, "defect")}: ${say.withInterval(controlRate)}.`;
}
