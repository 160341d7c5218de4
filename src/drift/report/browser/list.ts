import { byId } from "../../../render/browser/dom.ts";
import type { ConversationView } from "../view.ts";
import { type Address, type Choices, CONTROLS, formatAddress, readAddress } from "./address.ts";
import { createRow, setRowOpen } from "./row.ts";
import { selectConversations } from "./select.ts";

const PAGE = 50;
/** Marks an entry in the history whose place on the page the browser will restore. */
const VISITED = "visited";

type Listed = ConversationView & { key: string };

/** The list shows what the address says. Each change by the reader is one entry in the history, so Back undoes it. */
export function startConversationList(views: ConversationView[]): void {
  const conversations = addKeys(views);
  const [list, more] = [byId("stories"), byId("more")];
  const rows = list.children as HTMLCollectionOf<HTMLDetailsElement>;
  const several = views.some(({ file }) => file !== views[0]?.file);
  let matching: Listed[] = [];
  let listedFor = "";
  let isTyping = false;

  const draw = (): void => {
    const { choices, open, shown } = readAddress();
    if (JSON.stringify(choices) !== listedFor) {
      listedFor = JSON.stringify(choices);
      setControls(choices);
      matching = selectConversations(conversations, readControls());
      list.replaceChildren();
    }
    const lastOpen = matching.reduce((last, { key }, at) => (open.includes(key) ? at : last), 0);
    const wanted = Math.max(shown, rows.length, Math.ceil((lastOpen + 1) / PAGE) * PAGE);
    for (const [at, conversation] of matching.slice(0, wanted).entries()) {
      const row = rows[at] ?? list.appendChild(createRow(conversation, several));
      setRowOpen(row, conversation, open.includes(conversation.key));
    }
    byId("count").textContent = `${rows.length} of ${matching.length} shown`;
    more.hidden = rows.length >= matching.length;
  };
  const go = (change: Partial<Address>, how: "pushState" | "replaceState" = "pushState"): void => {
    const address = formatAddress({ ...readAddress(), section: "conversations", ...change });
    if (address !== location.hash) history[how](VISITED, "", address);
    isTyping = false;
    draw();
  };
  const arrive = (): void => {
    isTyping = false;
    draw();
    if (history.state === VISITED) return;
    history.replaceState(VISITED, "");
    const { section } = readAddress();
    const opened = section === "conversations" ? list.querySelector("[open]") : null;
    (opened ?? document.getElementById(section))?.scrollIntoView();
  };

  byId("filters").addEventListener("input", ({ target }) => {
    // The letters of one search are one change.
    const isSearch = target === byId("search");
    go({ choices: readControls(), open: [], shown: 0 }, isSearch && isTyping ? "replaceState" : "pushState");
    isTyping = isSearch;
  });
  list.addEventListener("click", (event) => {
    const row = (event.target as Element).closest("summary")?.parentElement as HTMLDetailsElement | undefined;
    const key = row && matching[[...rows].indexOf(row)]?.key;
    if (key === undefined) return;
    event.preventDefault();
    const { open } = readAddress();
    go({ open: open.includes(key) ? open.filter((other) => other !== key) : [...open, key] });
  });
  more.addEventListener("click", () => {
    const first = rows.length;
    go({ shown: first + PAGE }, "replaceState");
    rows[first]?.querySelector("summary")?.focus();
  });
  // Left to itself, a link to a section would drop the rest of the address.
  for (const link of document.querySelectorAll<HTMLAnchorElement>(".top a, .headline a")) {
    link.addEventListener("click", (event) => {
      if (!location.hash.includes("?")) return;
      event.preventDefault();
      const section = link.hash.slice(1);
      go({ section });
      (document.getElementById(section) ?? document.body).scrollIntoView();
    });
  }
  addEventListener("popstate", arrive);
  arrive();
}

/** A conversation's key is its id. Where an id repeats, as it can across files, later ones are numbered. */
function addKeys(views: ConversationView[]): Listed[] {
  const counts = new Map<string, number>();
  return views.map((view) => {
    const count = (counts.get(view.id) ?? 0) + 1;
    counts.set(view.id, count);
    return { ...view, key: count > 1 ? `${view.id}~${count}` : view.id };
  });
}

function readControls(): Choices {
  return Object.fromEntries(CONTROLS.map((id) => [id, (byId(id) as HTMLInputElement).value])) as Choices;
}

/** A value that a menu does not offer counts as none. */
function setControls(choices: Choices): void {
  for (const id of CONTROLS) {
    const control = byId(id) as HTMLInputElement | HTMLSelectElement;
    if (control.value !== choices[id]) control.value = choices[id];
    if (control.value !== choices[id]) control.value = "";
  }
}
