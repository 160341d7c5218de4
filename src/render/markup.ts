import { terminalBlock } from "../input/inert.ts";

/** HTML that is safe as it stands. Every other value is text. */
export interface Markup {
  readonly html: string;
}

export type Content = Markup | string | number | false | null | undefined | Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** A template that escapes its values, for use in an element or a quoted attribute. It runs in Node and in the page. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return { html: parts.map((part, at) => part.replace(/\n +/g, "\n") + toHtml(values[at])).join("") };
}

/** Data for the page's script. With no `<` in it, nothing can close the element or open a comment. */
export function dataBlock(attributes: Markup, value: unknown): Markup {
  const json = JSON.stringify(value).replaceAll("<", "\\u003c");
  return { html: `<script type="application/json" ${attributes.html}>${json}</script>\n` };
}

/** A fraction from 0 to 1 as a CSS or SVG length. */
export function share(value: number): string {
  return `${Math.round(value * 10_000) / 100}%`;
}

function toHtml(value: Content): string {
  if (value === false || value === null || value === undefined) return "";
  if (Array.isArray(value)) return value.map(toHtml).join("");
  if (typeof value === "object") return value.html;
  return terminalBlock(String(value)).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? "");
}
