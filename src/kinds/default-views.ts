import { groupBy } from "../input/group.ts";
import { terminalText } from "../input/inert.ts";
import { agentName } from "../render/marks.ts";
import { html, type Markup } from "../render/markup.ts";
import { table } from "../render/page.ts";
import { agentLabel, costText, withInterval } from "../render/phrases.ts";
import { ratePlot } from "../render/plot.ts";
import { plainTable, section } from "../render/terminal.ts";
import { type Column, markdownTable, type TextTable } from "../render/text-table.ts";
import type { Rate } from "../stats/rate.ts";
import { type Row, rowSchema } from "./figures.ts";
import { sawKeyMark } from "./junit.ts";
import type { Kind } from "./kind.ts";
import { STATUS_OUTCOMES } from "./page.ts";
import { rateSchema } from "./schema.ts";
import { type Score, scoreSchema } from "./score.ts";
import type { KindViews } from "./views.ts";

const MAX_FIELD_LENGTH = 2000;

/** The kind's own views, with a plain one for each that it leaves out. */
export function viewsFor(kind: Kind): KindViews {
  return { ...defaultViews(kind), ...kind.views };
}

/** The fields that a kind adds to a score, as text. */
export function listOwnFields(score: Score): [name: string, value: string][] {
  const own = Object.entries(score).filter(([name, value]) => !(name in scoreSchema.shape) && value !== undefined);
  return own.map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return [name, text.length > MAX_FIELD_LENGTH ? `${text.slice(0, MAX_FIELD_LENGTH)}…` : text];
  });
}

/** Tables have a column for each rate among the kind's figures. An attempt is shown as the fields of its score. */
function defaultViews({ name }: Kind): KindViews {
  const title = `${name} tasks`;
  return {
    terminalTables: ({ agents }) => [`${title}\n${plainTable(textTable(agents))}`],
    terminalRemarks: () => [],
    suggestAttempt: () => undefined,
    show(score, { all }) {
      const lines = listOwnFields(score).map(([field, value]) => terminalText(`${field}: ${value}`));
      return [section("Score", lines, all)];
    },
    markdown: ({ agents, tasks }) => [
      `## ${title}`,
      markdownTable(textTable(agents)),
      markdownTable(textTable(tasks, [["task", ({ task }) => task]])),
    ],
    junit: ({ sawKey }) => (sawKey ? { mark: sawKeyMark() } : {}),
    headline: () => undefined,
    sections({ agents, tasks, method }) {
      const byTask = [...groupBy(tasks, ({ task }) => task)].map(
        ([id, rows]) =>
          html`<details class="task"><summary><span class="name">${id}</span></summary>${board(id, rows)}</details>`,
      );
      const body = html`<h2>${title}</h2>${board(title, agents)}<p class="quiet">${method}</p>${byTask}`;
      return [{ id: `kind-${name}`, link: title, body }];
    },
    listing: () => ({ outcome: STATUS_OUTCOMES.graded }),
  };
}

function textTable<R extends Row>(rows: R[], leading: Column<R>[] = []): TextTable {
  return {
    headings: [...leading.map(([heading]) => heading), "agent", ...rateNames(rows), "graded", "cost"],
    rows: rows.map((row) => [
      ...leading.map(([, cell]) => cell(row)),
      agentLabel(row),
      ...findRates(row).map(({ rate }) => withInterval(rate)),
      gradedText(row),
      costText(row.cost),
    ]),
  };
}

function board(title: string, rows: Row[]): Markup {
  const cells = rows.map((row) => [
    agentName(row),
    ...findRates(row).map(({ rate }) => ratePlot(rate)),
    gradedText(row),
    costText(row.cost),
  ]);
  return table(title, ["Agent", ...rateNames(rows), "Graded", "Cost"], cells);
}

function findRates(row: Row): { name: string; rate: Rate }[] {
  return Object.entries(row).flatMap(([name, value]) => {
    const { data: rate } = rateSchema.safeParse(value);
    return rate && !(name in rowSchema.shape) ? { name, rate } : [];
  });
}

function rateNames([first]: Row[]): string[] {
  return first ? findRates(first).map(({ name }) => name) : [];
}

function gradedText({ attempts }: Row): string {
  return `${attempts.graded} of ${attempts.planned}`;
}
