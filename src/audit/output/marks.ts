import { badge } from "../../render/marks.ts";
import { html, type Markup, share } from "../../render/markup.ts";
import { formatAddress, type View } from "./address.ts";
import { countStatuses, type Item } from "./rows.ts";
import { describeStatus } from "./statuses.ts";

/** A count for each status, which links to those claims. `view` is the filter that selects `items`. */
export function statusLinks(items: Item[], view: View): Markup {
  const links = countStatuses(items).map(
    ([status, count]) =>
      html`<a href="${formatAddress({ ...view, status })}">${badge(describeStatus(status), count)}</a>`,
  );
  return html`<div class="badges">${links}</div>`;
}

/** A bar split by status. A full bar stands for `most` items. */
export function statusBar(items: Item[], most: number): Markup {
  const parts = countStatuses(items).map(
    ([status, count]) => html`<i class="${describeStatus(status).tone}" style="flex-grow:${count}"></i>`,
  );
  return html`<div class="split" aria-hidden="true" style="width:${share(items.length / most)}">${parts}</div>`;
}

/** The file's name, with its folder's if the name says little, as `events.jsonl` does. */
export function shortenPath(path: string): string {
  const parts = path.split(/[\\/]/);
  return parts.slice((parts.at(-1)?.length ?? 0) > 20 ? -1 : -2).join("/");
}

/** "2026-03-02 14:05", from ISO 8601. */
export function formatTime(date: string): string {
  return date.slice(0, 16).replace("T", " ");
}
