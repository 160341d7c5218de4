import { terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import { dollars, UNKNOWN } from "../render/phrases.ts";
import { table } from "../render/terminal.ts";
import type { Detectable } from "../run/detectable.ts";
import type { Preview, PreviewRow } from "../run/preview.ts";
import { sum } from "../stats/sum.ts";

const EVIDENCE = {
  superseded: "superseded tries",
  "other-tasks": "the agent's other tasks",
  "other-arms": "the agent's other arms",
  errors: "attempts that ended in an error",
};

export function previewText({ rows, planned, toRun, sandbox, detectable }: Preview): string {
  const cells = rows.map((row) => [
    terminalText(row.arm ? `${row.task} (${row.arm})` : row.task),
    terminalText(row.agent),
    ...[row.planned, row.planned - row.toRun, row.toRun].map(String),
    row.estimatedUsd === null ? UNKNOWN : dollars(row.estimatedUsd),
  ]);
  const cost = describeCost(rows);
  const head = table(["task", "agent", "planned", "stored", "to run", "estimate"], cells, [2, 3, 4, 5]);
  return `${head}\n\n${toRun} of ${counted(planned, "attempt")} left to run. Sandbox: ${sandbox}. ${cost}\n${describeDetectable(detectable)}Nothing was started or written.`;
}

function describeDetectable(all: Detectable[]): string {
  const lines = all.map(({ kind, tasks, trials, difference, power, leastTrials }) => {
    const design = `With ${counted(trials, "trial")} of ${counted(tasks, `${kind} task`)}`;
    if (difference === null) {
      return `${design}, compare could detect no difference between two agents, however large. That takes at least ${counted(leastTrials, "trial")}.\n`;
    }
    const size = counted(Math.round(difference * 100), "percentage point");
    return `${design}, the smallest difference between two agents that compare would detect ${power * 100}% of the time is ${size}.\n`;
  });
  const known = all.find(({ difference }) => difference !== null);
  if (!known) return lines.join("");
  const level = `p ≤ ${known.alpha} corrected for ${counted(known.comparisons, "rate")}`;
  return `${lines.join("")}That assumes rates around 50%, every attempt graded as one yes or no, and ${level}.\n`;
}

function describeCost(rows: PreviewRow[]): string {
  const known = rows.filter(({ toRun, estimatedUsd }) => toRun > 0 && estimatedUsd !== null);
  const unknown = rows.filter(({ estimatedUsd }) => estimatedUsd === null);
  const evidence = [...new Set(known.flatMap(({ estimatedFrom }) => (estimatedFrom ? EVIDENCE[estimatedFrom] : [])))];
  const basis = evidence.length > 0 ? `, going by ${evidence.join(" and ")} where no such attempt is stored` : "";
  const likely = `should cost about ${dollars(sum(known.map(({ estimatedUsd }) => estimatedUsd ?? 0)))}${basis}.`;
  if (unknown.length === 0) return `That ${likely}`;
  const agents = [...new Set(unknown.map(({ agent }) => `"${terminalText(agent)}"`))].join(", ");
  const remedy = unknown.some(({ planned, toRun }) => planned > toRun)
    ? 'The stored attempts give none. An agent that reports only tokens needs a "price".'
    : "Run one trial to get an estimate of the cost.";
  const missing = `The cost is not known for ${agents}. ${remedy}`;
  return known.length === 0 ? missing : `${sum(known.map(({ toRun }) => toRun))} of them ${likely} ${missing}`;
}
