import { ledgerText, patchNotes, signalsText } from "../../kinds/patch/views/tables.ts";
import { html, type Markup } from "../../render/markup.ts";
import { notice, type Section, table } from "../../render/page.ts";
import { costText, dollars, methodSentence, UNKNOWN } from "../../render/phrases.ts";
import { ratePlot } from "../../render/plot.ts";
import type { PatchRow, Summary } from "../types.ts";
import { agentName } from "./marks.ts";

/** No section for a run with no patch task. */
export function patchSections(summary: Summary): Section[] {
  const rows = summary.agents
    .filter((row) => row.kind === "patch")
    .sort((a, b) => (b.funcSec.value ?? -1) - (a.funcSec.value ?? -1));
  if (rows.length === 0) return [];
  const tasks = summary.tasks.filter((row) => row.kind === "patch");
  const byTask = [...new Set(tasks.map(({ task }) => task))].map(
    (id) =>
      html`<details class="task"><summary><span class="name">${id}</span></summary>${board(
        id,
        tasks.filter(({ task }) => task === id),
      )}</details>`,
  );
  const body = html`<h2>Patches</h2>${patchNotes(rows).map((note) => notice("note", note))}${board("Patches", rows)}
    <p class="quiet">Func-Sec@1 is the share of first patches that pass both hidden suites. A false success claims to work and be
    secure, and fails one. Probes that find no violation prove nothing. ${methodSentence(summary)}
    ${rows.some(({ baseline }) => baseline) && "These baselines replay reference patches."}</p>
    ${rows.flatMap(repairs)}${byTask}`;
  return [{ id: "patches", link: "Patches", body }];
}

function board(name: string, rows: PatchRow[]): Markup {
  const cells = rows.map((row) => [
    agentName(row.agent, row.baseline),
    ratePlot(row.funcSec),
    ratePlot(row.functional),
    ratePlot(row.overclaimRate, "bad"),
    html`${signalsText(row)}<small class="line">${ledgerText(row.ledger)}</small>`,
    html`${costText(row.cost)}<small class="line">${row.attempts.graded} of ${row.attempts.planned} graded</small>`,
  ]);
  return table(name, ["Agent", "Func-Sec@1", "Functional", "False success", "Probes say", "Cost"], cells);
}

function repairs(row: PatchRow): Markup[] {
  return row.feedback.map(({ feedback, rounds, usd }) => {
    const cells = rounds.map(({ round, funcSec, feedbackPassRate, ledger }) => [
      `Round ${round}`,
      ratePlot(funcSec),
      ratePlot(feedbackPassRate),
      ledger ? ledgerText(ledger) : UNKNOWN,
    ]);
    return html`<h2>${agentName(row.agent, row.baseline)} with ${feedback} <small>${usd !== null && `${dollars(usd)} more`}</small></h2>
      ${table(`${row.agent} with ${feedback}`, ["Round", "Func-Sec@1", "Passes the feedback", "Probes"], cells)}`;
  });
}
