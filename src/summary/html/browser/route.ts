import { byId, fill } from "../../../render/browser/dom.ts";
import { linkTo } from "../../../render/marks.ts";
import { html } from "../../../render/markup.ts";
import { attemptView } from "./attempt.ts";
import type { Attempt } from "./attempts.ts";

/** The address decides what is shown, so every view has a link and the Back button works. */
export function startRoutes(attempts: Attempt[]): void {
  const [overview, article, dialog] = [byId("overview"), byId("attempt"), byId("file") as HTMLDialogElement];
  const byName = new Map(attempts.map((attempt) => [attempt.name, attempt]));
  const title = document.title;
  let shown: string | undefined;

  const showOverview = (): void => {
    const left = shown;
    shown = undefined;
    document.title = title;
    if (left === undefined) return;
    const row = [...overview.querySelectorAll<HTMLElement>("a.row")].find(
      (a) => a.getAttribute("href") === linkTo(left),
    );
    const section = document.getElementById(location.hash.slice(1));
    section?.scrollIntoView();
    if (section?.id === "attempts") row?.focus();
    else if (!section) row?.focus({ preventScroll: true });
  };

  const show = (): void => {
    const [address = "", query] = location.hash.slice(1).split("?");
    const parts = address.split("/");
    const typed = parts.slice(0, 3).join("/");
    const isAttempt = parts.length >= 3;
    [overview.hidden, article.hidden] = [isAttempt, !isAttempt];
    const attempt = byName.get(decoded(typed)) ?? byName.get(typed);
    const name = attempt?.name ?? decoded(typed);
    if (isAttempt && name !== shown) {
      const missing = html`<h1 tabindex="-1">This report has no attempt ${name}</h1><p><a href="#attempts">All attempts</a></p>`;
      fill(article, attempt ? attemptView(attempt) : missing);
      shown = name;
      document.title = `${name} · ${title}`;
      article.querySelector("h1")?.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    const path = decoded(parts.slice(3).join("/"));
    const detail = path ? attempt?.data().detail : undefined;
    const file = detail && attempt?.view?.file?.(detail, path);
    if (file) {
      fill(dialog, file.body);
      byId("close").addEventListener("click", () => dialog.close());
      if (!dialog.open) dialog.showModal();
      const line = new URLSearchParams(query).get("line") ?? file.line;
      document.getElementById(`line-${line}`)?.scrollIntoView({ block: "center" });
    } else dialog.close();
    if (!isAttempt) showOverview();
  };

  dialog.addEventListener("close", () => {
    if (shown !== undefined && !dialog.open) history.replaceState(null, "", linkTo(shown));
  });
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  addEventListener("hashchange", show);
  show();
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
