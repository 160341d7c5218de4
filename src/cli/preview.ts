import { terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import { dollars, UNKNOWN } from "../render/phrases.ts";
import { table } from "../render/terminal.ts";
import type { Preview, PreviewRow } from "../run/preview.ts";
import { sum } from "../stats/sum.ts";

const EVIDENCE = {
  superseded: "superseded tries",
  "other-tasks": "the agent's other tasks",
  "other-arms": "the agent's other arms",
  errors: "attempts that ended in an error",
};

export function previewText({ rows, planned, toRun, sandbox }: Preview): string {
  const cells = rows.map((row) => [
    terminalText(row.arm ? `${row.task} (${row.arm})` : row.task),
    terminalText(row.agent),
    ...[row.planned, row.planned - row.toRun, row.toRun].map(String),
    row.estimatedUsd === null ? UNKNOWN : dollars(row.estimatedUsd),
  ]);
  const cost = describeCost(rows);
  const head = table(["task", "agent", "planned", "stored", "to run", "estimate"], cells, [2, 3, 4, 5]);
  return `${head}\n\n${toRun} of ${counted(planned, "attempt")} left to run. Sandbox: ${sandbox}. ${cost}\nNothing was started or written.`;
}

function describeCost(rows: PreviewRow[]): string {
  const known = rows.filter(({ toRun, estimatedUsd }) => toRun > 0 && estimatedUsd !== null);
  const unknown = rows.filter(({ estimatedUsd }) => estimatedUsd === null);
  const evidence = [...new Set(known.flatMap(({ estimatedFrom }) => (estimatedFrom ? EVIDENCE[estimatedFrom] : [])))];
  const basis = evidence.length > 0 ? `, going by ${evidence.join(" and ")} where no such attempt is stored` : "";
  const likely = `should cost about ${dollars(sum(known.map(({ estimatedUsd }) => estimatedUsd ?? 0)))}${basis}.`;
  if (unknown.length === 0) return `That ${likely}`;
  const agents = [...new Set(unknown.map(({ agent }) => `"${terminalText(agent)}"`))].join(", ");
  const missing = `The cost is not known for ${agents}. Run one trial to get an estimate of the cost.`;
  return known.length === 0 ? missing : `${sum(known.map(({ toRun }) => toRun))} of them ${likely} ${missing}`;
}
