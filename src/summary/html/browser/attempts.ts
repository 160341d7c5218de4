import type { AttemptData, BrowserView, ListedAttempt } from "../../../kinds/page.ts";
import { readData } from "../../../render/browser/dom.ts";

export interface Attempt extends ListedAttempt {
  /** Absent for a kind with no browser code. */
  view?: BrowserView;
  data(): AttemptData;
}

export function readAttempts(views: Record<string, BrowserView>): Attempt[] {
  return [...document.querySelectorAll<HTMLElement>("script[data-attempt]")].map((block) => {
    const listed: ListedAttempt = JSON.parse(block.dataset.attempt ?? "");
    return { ...listed, view: views[listed.kind], data: () => readData<AttemptData>(block) };
  });
}
