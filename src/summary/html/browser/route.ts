import { byId, fill } from "../../../render/browser/dom.ts";
import { linkTo } from "../../../render/marks.ts";
import { html } from "../../../render/markup.ts";
import { attemptView } from "./attempt.ts";
import type { Attempt } from "./attempts.ts";
import { pushStep, readStep, trackScroll, updateStep } from "./history.ts";

/** `#section?filters`, `#task/agent/trial`, or that with `/path?line=N`. */
interface Address {
  section?: string;
  attempt?: string;
  path: string;
  query: string;
}

/** The address decides what is shown, so every view has a link, and Back goes one view back. */
export function startRoutes(attempts: Attempt[], showList: (query: string) => void): void {
  const [overview, article, dialog] = [byId("overview"), byId("attempt"), byId("file") as HTMLDialogElement];
  const byName = new Map(attempts.map((attempt) => [attempt.name, attempt]));
  const title = document.title;
  let shown: string | undefined;

  const showOverview = ({ section = "", query }: Address, left: string | undefined): void => {
    document.title = title;
    showList(query);
    updateStep({ filters: query });
    const target = document.getElementById(section);
    if (target) target.scrollIntoView();
    else scrollTo(0, 0);
    if (left !== undefined && section === "attempts") findLink(byId("rows"), linkTo(left))?.focus();
  };

  const showAttempt = (name: string, attempt: Attempt | undefined): void => {
    const missing = html`<h1 tabindex="-1">This report has no attempt ${name}</h1><p><a href="#attempts">All attempts</a></p>`;
    fill(article, attempt ? attemptView(attempt) : missing);
    document.title = `${name} · ${title}`;
    article.querySelector("h1")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  };

  const show = (isReturn: boolean): void => {
    const address = parseAddress(location.hash);
    const typed = address.attempt;
    const attempt = typed === undefined ? undefined : (byName.get(decoded(typed)) ?? byName.get(typed));
    const detail = address.path ? attempt?.data().detail : undefined;
    const file = detail && attempt?.view?.file?.(detail, address.path);
    const left = shown;
    shown = typed && (attempt?.name ?? decoded(typed));
    if (!file) dialog.close();
    [overview.hidden, article.hidden] = [shown !== undefined, shown === undefined];
    if (shown === undefined) showOverview(address, left);
    else if (shown !== left) showAttempt(shown, attempt);
    const { scroll, link } = readStep();
    if (isReturn && scroll !== undefined) {
      if (shown !== left) findLink(shown === undefined ? overview : article, link)?.focus({ preventScroll: true });
      scrollTo(0, scroll);
    }
    if (!file) return;
    fill(dialog, file.body);
    byId("close").addEventListener("click", () => dialog.close());
    if (!dialog.open) dialog.showModal();
    const line = new URLSearchParams(address.query).get("line") ?? file.line;
    document.getElementById(`line-${line}`)?.scrollIntoView({ block: "center" });
  };

  dialog.addEventListener("close", () => {
    if (shown === undefined || dialog.open || !parseAddress(location.hash).path) return;
    // Closing a file undoes the step that opened it. Otherwise Back would lead to the same view again.
    if (readStep().from === linkTo(shown)) history.back();
    else updateStep({}, linkTo(shown));
  });
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#']")?.getAttribute("href");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const { filters } = readStep();
    pushStep(filters && !/[/?]/.test(link) ? `${link}?${filters}` : link, link);
    show(false);
  });
  addEventListener("popstate", () => show(true));
  trackScroll();
  show(true);
}

function parseAddress(hash: string): Address {
  const [place = "", ...rest] = hash.slice(1).split("?");
  const [parts, query] = [place.split("/"), rest.join("?")];
  if (parts.length < 3) return { section: place, path: "", query };
  return { attempt: parts.slice(0, 3).join("/"), path: decoded(parts.slice(3).join("/")), query };
}

function findLink(within: HTMLElement, address: string | undefined): HTMLElement | undefined {
  const links = [...within.querySelectorAll("a")].filter((a) => a.getAttribute("href") === address);
  // The headline may link to the same attempt as a row does.
  return links.at(-1);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
