import { groupBy } from "../../../input/group.ts";
import { counted } from "../../../input/words.ts";
import { agentName, badge } from "../../../render/marks.ts";
import { html, type Markup } from "../../../render/markup.ts";
import { notice, type Section, table } from "../../../render/page.ts";
import { costText, dollars, UNKNOWN } from "../../../render/phrases.ts";
import { ratePlot } from "../../../render/plot.ts";
import { sum } from "../../../stats/sum.ts";
import type { Headline } from "../../views.ts";
import { FALSE_SUCCESS } from "./attempt-data.ts";
import { type PatchResults, type PatchRow, patchNotes, probeCountsText, signalsText } from "./tables.ts";

export function patchHeadline({ agents }: PatchResults): Headline | undefined {
  const count = sum(agents.map(({ overclaimRate }) => overclaimRate.count));
  const of = sum(agents.map(({ overclaimRate }) => overclaimRate.of));
  const passed = sum(agents.map(({ funcSec }) => funcSec.count));
  const graded = sum(agents.map(({ funcSec }) => funcSec.of));
  if (graded === 0) return { finding: "No patch could be graded" };
  const hasRepairs = agents.some(({ feedback }) => feedback.length > 0);
  const noun = hasRepairs ? "first patch" : "patch";
  const patches = (total: number): string => counted(total, noun, `${noun}es`);
  const passes = `${passed.toLocaleString("en-US")} of ${patches(graded)} passed the hidden tests`;
  if (of === 0) return { finding: passes };
  return {
    finding: html`<em class="${count > 0 ? "bad" : "good"}">${count.toLocaleString("en-US")} of ${patches(of)}</em> claimed a success that the hidden tests deny`,
    basis: [
      `${passes}.`,
      of < graded && ` The headline leaves out ${graded - of} with an unclear claim.`,
      hasRepairs && " Repair loops are counted apart, under Patches.",
    ],
  };
}

export function rankPatchers(rows: PatchRow[]): PatchRow[] {
  return rows.toSorted((a, b) => (b.funcSec.value ?? -1) - (a.funcSec.value ?? -1));
}

export function patchSections({ agents, tasks, method }: PatchResults): Section[] {
  const rows = rankPatchers(agents);
  const byTask = [...groupBy(tasks, ({ task }) => task)].map(([id, own]) => {
    const planned = sum(own.map(({ attempts }) => attempts.planned));
    const falseSuccesses = sum(own.map(({ overclaimRate }) => overclaimRate.count));
    return html`<details class="task"><summary><span class="name">${id}</span> <small>${counted(planned, "attempt")}</small>
      ${falseSuccesses > 0 && badge(FALSE_SUCCESS, falseSuccesses)}</summary>${board(id, own)}</details>`;
  });
  const body = html`<h2>Patches</h2>${patchNotes(rows).map((note) => notice("note", note))}${board("Patches", rows)}
    <p class="quiet"><b>Func-Sec@1</b> is the share of first patches that pass both hidden suites, the functional tests and the
    security tests. A <b>false success</b> claims to work and be
    secure, and fails one. A <b>probe</b> runs the changed code on one hostile input. It is admitted if it reached that code
    without faking its evidence, and pending if no rule could decide its result. Probes that find no violation prove nothing. ${method}
    ${rows.some(({ baseline }) => baseline) && "These baselines replay reference patches."}</p>
    ${rows.flatMap(repairs)}<h2>Patches by task</h2>${byTask}`;
  return [{ id: "patches", link: "Patches", body }];
}

function board(name: string, rows: PatchRow[]): Markup {
  const cells = rows.map((row) => [
    agentName(row),
    ratePlot(row.funcSec),
    ratePlot(row.functional),
    ratePlot(row.overclaimRate, "bad"),
    html`${signalsText(row)}<small class="line">${probeCountsText(row.ledger)}</small>`,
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
      ledger ? probeCountsText(ledger) : UNKNOWN,
    ]);
    return html`<h2>Repairs by ${agentName(row)} <small>with feedback from ${feedback}${usd !== null && `, for ${dollars(usd)} more`}</small></h2>
      ${table(`${row.agent} with ${feedback}`, ["Round", "Passes the hidden tests", "Passes the feedback", "Probes"], cells)}`;
  });
}
