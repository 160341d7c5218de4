import { terminalText } from "../../../input/inert.ts";
import { counted } from "../../../input/words.ts";
import { linkTo } from "../../../render/marks.ts";
import { type Content, html, type Markup } from "../../../render/markup.ts";
import { NEAR_MEANING } from "../../../render/nears.ts";
import { type Section, table } from "../../../render/page.ts";
import { sum } from "../../../stats/sum.ts";
import type { AgentResults, DefectTally } from "./defect-tally.ts";
import { DEFECT_RESULTS, type DefectResult, defectMark } from "./marks.ts";

const FIRST_ROWS = 8;
const COLUMNS = ["Defect", "Why it is a fault", "Hit by", "Missed by"];
const SEVERITIES = ["critical", "high", "medium", "low"];
const MISSES = ["missed", "blind", "unknown"] as const;

/** Each defect of the run with who hit it, those that nobody hit first. Nothing if no graded attempt held one. */
export function defectSections(defects: DefectTally[]): Section[] {
  const planted = defects.filter((defect) => countPlanted(defect) > 0).sort(leastHitFirst);
  if (planted.length === 0) return [];
  const unhit = planted.filter((defect) => count(defect, "hit") === 0).length;
  const rows = [...planted, ...defects.filter((defect) => countPlanted(defect) === 0)].map(describeDefect);
  const [first, rest] = [rows.slice(0, FIRST_ROWS), rows.slice(FIRST_ROWS)];
  const body = html`<h2>Defects <small>${unhit === 0 ? `each of the ${planted.length} was hit` : `nobody hit ${unhit} of ${planted.length}`}</small></h2>
    <p class="quiet">The least often hit come first. “2/3” is two of that agent's three graded attempts that held the defect, and
    links to one of them. If nobody hit a defect, check its findings: the key may be too strict.
    ${planted.some((defect) => count(defect, "near") > 0) && NEAR_MEANING}</p>
    ${table("Defects", COLUMNS, first)}
    ${rest.length > 0 && html`<details><summary>${counted(rest.length, "more defect")}</summary>${table("More defects", COLUMNS, rest)}</details>`}`;
  return [{ id: "by-defect", link: "Defects", body }];
}

function leastHitFirst(a: DefectTally, b: DefectTally): number {
  const share = (defect: DefectTally, result: DefectResult): number => count(defect, result) / countPlanted(defect);
  const rank = ({ severity = "" }: DefectTally): number =>
    [...SEVERITIES, severity.toLowerCase()].indexOf(severity.toLowerCase());
  return share(a, "hit") - share(b, "hit") || rank(a) - rank(b) || share(a, "near") - share(b, "near");
}

function describeDefect(defect: DefectTally): Content[] {
  const { id, task, file, severity, why, agents, falseAlarms } = defect;
  const list = (results: readonly DefectResult[]): Markup[] =>
    [...agents].flatMap(([agent, own]) => results.flatMap((result) => renderResult(agent, own, result, file) ?? []));
  const nobody =
    countPlanted(defect) === 0
      ? html`<span class="quiet">No graded attempt held it.</span>`
      : html`<span class="badge bad">nobody</span>`;
  return [
    html`<span class="name">${id}</span> ${severity && html`<span class="tag">${severity}</span>`}
      <small class="line">${task}</small><small class="line">${terminalText(file)}</small>`,
    html`<div class="reason">${why ?? html`<span class="quiet">The task gives no reason.</span>`}</div>
      ${falseAlarms > 0 && html`<small class="line">Also reported in ${counted(falseAlarms, "attempt")} where it was not planted.</small>`}`,
    html`${count(defect, "hit") === 0 && nobody}${list(["hit", "near"])}`,
    list(MISSES),
  ];
}

function renderResult(agent: string, own: AgentResults, result: DefectResult, file: string): Markup | undefined {
  const tally = own.results[result];
  if (!tally) return undefined;
  return html`<div class="who">${defectMark(result)} <a href="${linkTo(tally.attempt, file, tally.line)}">${agent}</a>
    <small>${tally.count}/${own.planted} ${result !== "hit" && DEFECT_RESULTS[result].text}</small></div>`;
}

function count({ agents }: DefectTally, result: DefectResult): number {
  return sum([...agents.values()].map(({ results }) => results[result]?.count ?? 0));
}

function countPlanted({ agents }: DefectTally): number {
  return sum([...agents.values()].map(({ planted }) => planted));
}
