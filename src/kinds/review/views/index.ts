import type { KindViews } from "../../views.ts";
import type { ReviewScore } from "../score-schema.ts";
import { listReview, openReviewData } from "./attempt-data.ts";
import { reviewHeadline } from "./headline.ts";
import { reviewJunit } from "./junit.ts";
import { reviewMarkdown } from "./markdown.ts";
import { mapLegend } from "./marks.ts";
import type { ReviewResults } from "./results.ts";
import { CONTROL_MEANING, rankReviewers, reviewSections } from "./sections.ts";
import { showReview } from "./show.ts";
import { reviewRemarks, reviewTable } from "./terminal.ts";

export const reviewViews: KindViews<ReviewScore, ReviewResults> = {
  terminalTables: ({ agents }) => [reviewTable(agents)],
  terminalRemarks: reviewRemarks,
  suggestAttempt: ({ worst }) => (worst ? { attempt: worst.attempt, toSee: "the proof" } : undefined),
  show: showReview,
  markdown: reviewMarkdown,
  junit: reviewJunit,
  headline: reviewHeadline,
  sections: reviewSections,
  rankAgents: rankReviewers,
  explainArm: () => CONTROL_MEANING,
  legend: mapLegend(),
  listing: listReview,
  openPageData: openReviewData,
};
