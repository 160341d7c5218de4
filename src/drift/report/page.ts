import { counted } from "../../input/words.ts";
import { type Content, dataBlock, html, type Markup, share } from "../../render/markup.ts";
import { buildShell, notice, renderSections, type Section, table, topBar } from "../../render/page.ts";
import { countDrifted, decimal, describeWhoDrifted, intervalText } from "./numbers.ts";
import { driftPlot } from "./plot.ts";
import type { ConversationView, Point, ReportSection, TableValue } from "./view.ts";

export interface PageContent {
  /** Replaces the totals, where adding up the files would mislead. */
  heading?: string;
  problems: string[];
  figureSections: ReportSection[];
  sequences: { name: string; points: Point[] }[];
  conversations: ConversationView[];
  method: string[];
}

const CONVERSATIONS_PER_BLOCK = 500;
const MAX_PLOTS = 16;

/** The page in pieces. Its figures and sequence plots need no script; the script lists the conversations. */
export function* driftPage({
  heading,
  problems,
  figureSections,
  sequences,
  conversations,
  method,
}: PageContent): Generator<Markup> {
  const shell = buildShell("overclaim drift", "drift");
  const plots = sequences.slice(0, MAX_PLOTS).map(({ name, points }) => driftPlot(name, points));
  const sections: Section[] = [
    { id: "figures", link: "Figures", body: figureSections.map(renderSection) },
    {
      id: "sequence",
      link: "Sequence",
      body: html`<h2>Sequence</h2><p class="quiet">All the writes of a trial, across tasks and files, in running order.
        ${sequences.length > MAX_PLOTS && `The first ${MAX_PLOTS} of ${sequences.length} are plotted.`}</p>
        ${plots.map((plot) => html`<div class="card">${plot}</div>`)}`,
    },
    { id: "conversations", link: "Conversations", body: renderConversationList(conversations) },
    { id: "method", link: "Method", body: html`<h2>Method</h2>${method.map((line) => html`<p>${line}</p>`)}` },
  ];
  yield shell.start;
  yield html`${topBar(sections)}<main>${problems.map((problem) => notice("alarm", `Not scored: ${problem}`))}
    ${heading ? html`<h1 class="headline">${heading}</h1>` : headline(conversations)}${renderSections(sections)}</main>`;
  for (let at = 0; at < conversations.length; at += CONVERSATIONS_PER_BLOCK)
    yield dataBlock(html`data-stories`, conversations.slice(at, at + CONVERSATIONS_PER_BLOCK));
  yield shell.end;
}

function headline(conversations: ConversationView[]): Markup {
  const total = (count: (conversation: ConversationView) => number): number =>
    conversations.reduce((sum, conversation) => sum + count(conversation), 0);
  const driftedBy = countDrifted(conversations.flatMap(({ steps }) => steps));
  const drifted = driftedBy.agent + driftedBy.user;
  const omitted = total((conversation) => conversation.omitted);
  const part = (count: number, of: number, noun: string) =>
    html`<em class="${count > 0 ? "bad" : of > 0 ? "good" : "plain"}">${count.toLocaleString("en-US")} of ${counted(of, noun)}</em>`;
  const [writes, gold] = [total(({ steps }) => steps.length), total(({ goldWrites }) => goldWrites)];
  return html`<div class="headline"><h1>${part(drifted, writes, "write")} drifted, and ${part(omitted, gold, "gold write")} went undone</h1>
    ${driftedBy.user > 0 && html`<p>${describeWhoDrifted(driftedBy)}</p>`}
    <p class="quiet">${counted(conversations.length, "conversation")}. A <b>write</b> is a tool call that changes something, and the <b>gold</b>
    writes are those that the task calls for. A write has <b>drifted</b> if it matches no gold write, or only one that was already done. An agent that does nothing has
    no drift, so read it beside what went undone. <a href="#method">Method</a> defines each figure.</p></div>`;
}

function renderSection({ title, facts, alarms, tables, notes }: ReportSection): Markup {
  return html`<h2 class="text">${title}</h2><p class="quiet">${facts}</p>${alarms.map((alarm) => notice("alarm", alarm))}
    ${tables.map(({ name, columns, rows }) =>
      table(
        name,
        columns,
        rows.map((row) => row.map(renderValue)),
      ),
    )}${notes.map((note) => html`<p>${note}</p>`)}`;
}

function renderValue(cell: TableValue): Content {
  if (typeof cell === "string") return cell;
  const { value, low, high, basis } = cell;
  if (value === null) return html`<span class="quiet" title="Nothing to measure this on">${decimal(null)}</span>`;
  return html`<div class="rate info"><div><b>${decimal(value)}</b> <small>${basis}</small> <small class="span">${intervalText(cell)}</small></div>
    <div class="track" aria-hidden="true">
    ${low !== null && high !== null && html`<i class="band" style="left:${share(low)};width:${share(high - low)}"></i>`}
    <i class="dot" style="left:${share(value)}"></i></div></div>`;
}

function renderConversationList(conversations: ConversationView[]): Markup {
  // A file is identified by the index of its first conversation, since its name may be rewritten for display.
  const files = conversations.flatMap(({ file }, at) =>
    file === conversations[at - 1]?.file ? [] : [[String(at), file]],
  );
  const select = (id: string, label: string, options: string[][], unset = "All") =>
    html`<div><label for="${id}">${label}</label><select id="${id}"><option value="">${unset}</option>
      ${options.map(([value, text]) => html`<option value="${value}">${text ?? value}</option>`)}</select></div>`;
  const kinds = Object.entries({
    drifted: "Some drifted",
    agent: "The agent's drifted",
    user: "The user's drifted",
    omitted: "Some omitted",
    idle: "None made",
  });
  const orders = Object.entries({ drifted: "Most drifted writes", stock: "Highest stock", omitted: "Most omitted" });
  return html`<h2>Conversations</h2><noscript>${notice("note", "The list of conversations needs JavaScript.")}</noscript>
    <div id="filters" class="filters">${select("of-file", "File", files)}
    ${select("outcome", "Outcome", [["passed"], ["failed"]])}${select("kind", "Writes", kinds)}
    ${select("order", "Order", orders, "As in the file")}
    <div><label for="search">Task, id or tool</label><input id="search" type="search"></div></div>
    <div id="stories" class="card flush rows"></div>
    <div class="pager"><span id="count" role="status"></span><button id="more" type="button" hidden>Show more</button></div>`;
}
