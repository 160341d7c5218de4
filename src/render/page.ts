import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { type Content, html, type Markup } from "./markup.ts";

/** The build puts the script and the styles here. The path is the same from `src/` and from `dist/`. */
const ASSETS = new URL("../../dist/render/assets/", import.meta.url);

export interface Shell {
  /** Data blocks and then the body go between these two. */
  start: Markup;
  end: Markup;
}

/** A self-contained page. Its security policy lets it fetch nothing, and run only its own script. */
export function buildShell(title: string, page: "page" | "drift" | "audit" = "page"): Shell {
  const asset = (name: string): Markup => ({ html: readFileSync(new URL(name, ASSETS), "utf8").replaceAll("\r", "") });
  const script = asset(`${page}.js`);
  const hash = createHash("sha256").update(script.html).digest("base64");
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  return {
    start: html`<!doctype html>
      <html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <link rel="icon" href="data:,">
      <title>${title}</title>
      <style>${asset(`${page}.css`)}</style></head><body>\n`,
    end: html`<script>${script}</script></body></html>\n`,
  };
}

export interface Section {
  id: string;
  /** Its name in the top bar. */
  link: string;
  body: Content;
}

export function topBar(sections: Section[]): Markup {
  return html`<header class="top"><a class="brand" href="#top">over<b>claim</b></a>
    <nav aria-label="Sections">${sections.map(({ id, link }) => html`<a href="#${id}">${link}</a>`)}</nav>
    <button id="theme" type="button" hidden>Dark</button></header>`;
}

export function renderSections(sections: Section[]): Markup {
  return html`${sections.map(({ id, body }) => html`<section id="${id}">${body}</section>`)}`;
}

/** On a narrow screen each row becomes a card, so every cell carries its column's name. */
export function table(name: string, columns: string[], rows: Content[][]): Markup {
  const renderRow = ([first, ...rest]: Content[]): Markup =>
    html`<tr><th scope="row">${first}</th>${rest.map((cell, at) => html`<td data-label="${columns[at + 1]}">${cell}</td>`)}</tr>`;
  return html`<div class="card flush"><table aria-label="${name}">
    <thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
    <tbody>${rows.map(renderRow)}</tbody></table></div>`;
}

export function notice(tone: "alarm" | "note", text: Content): Markup {
  return html`<p class="notice ${tone}" role="${tone === "alarm" ? "alert" : "note"}">${text}</p>`;
}
