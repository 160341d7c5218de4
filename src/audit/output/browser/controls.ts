import { html, type Markup } from "../../../render/markup.ts";
import type { View } from "../address.ts";

/** A field's name is the part of the view that it sets. */
export function renderSelect(name: keyof View, label: string, options: [value: string, text: string][]): Markup {
  return html`<div><label for="by-${name}">${label}</label><select id="by-${name}" name="${name}">
    ${options.map(([value, text]) => html`<option value="${value}">${text}</option>`)}</select></div>`;
}

export function renderInput(name: keyof View, label: string, type: "search" | "date", hint = ""): Markup {
  return html`<div><label for="by-${name}">${label}</label><input id="by-${name}" name="${name}" type="${type}" placeholder="${hint}"></div>`;
}

/** The fields are set and never drawn again, so that the one in use keeps the focus. */
export function setFields(parent: Element, view: View): void {
  for (const field of parent.querySelectorAll<HTMLInputElement>("[name]")) {
    const value = view[field.name as keyof View] ?? "";
    if (field.value !== value) field.value = value;
  }
}

/** One page of `items`, and the links to the pages beside it. A page that does not exist gives the nearest. */
export function paginate<T>(items: T[], size: number, asked: number, link: (page: string) => string) {
  const last = Math.max(1, Math.ceil(items.length / size));
  const page = Math.min(last, Math.max(1, Math.floor(asked) || 1));
  const first = (page - 1) * size;
  const shown = items.slice(first, first + size);
  const range = `${first + 1}–${first + shown.length} of ${items.length.toLocaleString("en-US")}`;
  const pager = html`<p class="pager" data-page="${page}"><span role="status">${shown.length > 0 ? range : "Nothing matches."}</span>
    ${page > 1 && html`<a href="${link(String(page - 1))}">Previous</a>`}
    ${page < last && html`<a href="${link(String(page + 1))}">Next</a>`}</p>`;
  return { shown, pager };
}

export function hasAllWords(text: string, search: string): boolean {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
