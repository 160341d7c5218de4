import type { Markup } from "../markup.ts";

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** The only way that anything enters the page, so all of it has been through `html`. */
export function fill(element: Element, markup: Markup): void {
  element.innerHTML = markup.html;
}
