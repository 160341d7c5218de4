import { terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import { dollars, UNKNOWN } from "../render/phrases.ts";
import { table } from "../render/terminal.ts";
import type { Preview } from "../run/preview.ts";

export function previewText({ rows, planned, toRun, sandbox }: Preview): string {
  const cells = rows.map((row) => [
    terminalText(row.arm ? `${row.task} (${row.arm})` : row.task),
    terminalText(row.agent),
    ...[row.planned, row.planned - row.toRun, row.toRun].map(String),
    row.estimatedUsd === null ? UNKNOWN : dollars(row.estimatedUsd),
  ]);
  const known = rows.flatMap(({ estimatedUsd }) => estimatedUsd ?? []);
  const cost =
    known.length < rows.length
      ? "Run one trial to get an estimate of the cost."
      : `That should cost about ${dollars(known.reduce((sum, usd) => sum + usd, 0))}.`;
  const head = table(["task", "agent", "planned", "stored", "to run", "estimate"], cells, [2, 3, 4, 5]);
  return `${head}\n\n${toRun} of ${counted(planned, "attempt")} left to run. Sandbox: ${sandbox}. ${cost}\nNothing was started or written.`;
}
