import type { Markup } from "../markup.ts";

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** All content enters the page here, so all of it has been escaped by `html`. */
export function fill(element: Element, markup: Markup): void {
  element.innerHTML = markup.html;
}

/** The value in one of the page's `dataBlock`s. The same build wrote it, so it is not checked. */
export function readData<T>(block: Element): T {
  return JSON.parse(block.textContent ?? "");
}
