import { html, type Markup } from "./markup.ts";

/** How an attempt ended, as a page shows it. Each has a word and a shape, so that nothing depends on seeing colour. */
export interface Outcome {
  name: string;
  shape: string;
  tone: "bad" | "warn" | "info" | "good" | "plain";
  meaning: string;
  /** Its place when attempts are listed worst first: from 0 for a false claim to 100 for one that has no result. */
  rank: number;
}

export function badge({ name, shape, tone, meaning }: Outcome, count?: number): Markup {
  const text = count === undefined ? name : `${count} ${name}`;
  return html`<span class="badge ${tone}" title="${meaning}"><span aria-hidden="true">${shape}</span> ${text}</span>`;
}

/** Each outcome beside its meaning, worst first. */
export function explainOutcomes(outcomes: Outcome[]): Markup {
  const items = outcomes
    .toSorted((a, b) => a.rank - b.rank)
    .map((outcome) => html`<div><dt>${badge(outcome)}</dt><dd>${outcome.meaning}</dd></div>`);
  return html`<dl class="meanings">${items}</dl>`;
}

export function agentName({ agent, baseline }: { agent: string; baseline: boolean }): Markup {
  return html`<span class="name">${agent}</span>${baseline && html` <span class="tag">baseline</span>`}`;
}

/** `#task/agent/1`, or `#task/agent/1/src/a.ts?line=4`. */
export function linkTo(attempt: string, path?: string, line?: number): string {
  const parts = (path === undefined ? attempt : `${attempt}/${path}`).replace(/\p{Cs}/gu, "\ufffd").split("/");
  return `#${parts.map(encodeURIComponent).join("/")}${line === undefined ? "" : `?line=${line}`}`;
}
