import { byId } from "../../../render/browser/dom.ts";
import { html } from "../../../render/markup.ts";
import type { BrowserView } from "../../page.ts";
import { DEFECT_RESULTS } from "../views/marks.ts";
import type { ReviewData } from "../views/page-data.ts";
import { reviewPage } from "./attempt.ts";
import { fileView } from "./file.ts";
import { unpackFiles } from "./files.ts";
import { moveInMap, strip } from "./map.ts";

export const view: BrowserView<ReviewData> = {
  page: reviewPage,
  row(review) {
    const { counts, defects } = review;
    if (!counts) return undefined;
    const results = Object.entries(DEFECT_RESULTS).flatMap(([result, { text }]) => {
      const count = defects.filter((defect) => defect.result === result).length;
      return count > 0 ? `${count} ${text}` : [];
    });
    const figures = html`<span>claimed <b>${counts.claimed}</b>, read <b>${counts.read ?? "–"}</b> of ${counts.scope}</span>
      <small class="line">${results.join(" · ") || "no defect planted"}</small>`;
    return { picture: strip(unpackFiles(review)), figures };
  },
  file(review, path) {
    const file = unpackFiles(review).find((one) => one.path === path);
    return file && { body: fileView(file, review), line: file.defects[0]?.lines[0] };
  },
  start: () => byId("attempt").addEventListener("keydown", moveInMap),
};
