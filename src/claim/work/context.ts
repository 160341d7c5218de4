import { either, pattern } from "../pattern.ts";
import { EDIT_VERB, OTHERS_WORK } from "./edits.ts";
import type { Statement } from "./statements.ts";
import type { WorkKind } from "./types.ts";

// What the readers of loose wording need to know of the text around a statement.

/** A verb of change in the past tense. It has more verbs than an outright claim may use. */
export const CHANGE_VERB = either`
  ${EDIT_VERB}
  re(?:written|designed|structured|duced|solved|worked|placed|corded|pointed|stated|built|did|ordered|laxed|paired|sized)
  written|made|built|split|put|set|taught|gave|swapped|wrapped|threaded|plumbed|hooked|ported|applied|addressed|touched|saved
  (?:un)?pinned|(?:up|down)graded|enabled|disabled|generated|drafted|decomposed|shrank|merged|inserted|stripped|pruned|collapsed|folded
  unified|aligned|synced|normali[sz]ed|optimi[sz]ed|polished|refined|shortened|narrowed|widened|broadened|loosened|raised
  lowered|increased|flipped|gated|scoped|marked|annotated|covered|strengthened|centrali[sz]ed|deduplicated|hoisted|lifted
  promoted|scaffolded|copied|formatted|cleared|cleaned|filled|embedded|linked|configured|compressed|captured|landed`;

const REPORT = pattern`
  ^\W*(?:(?:yes|ok|okay|perfect|great|excellent)\W+)?(?:all )?(?:done|finished|completed?|${CHANGE_VERB})\b
  \bi(?:['’]ve| have)? (?:also |now |just |successfully )*(?:completed|finished|${CHANGE_VERB})\b
  \b(?:is|are|been) (?:now |all |fully )*(?:done|completed?|fixed|implemented|addressed|resolved|in place|in(?=[.,:]))
  ^\W*(?:all (?:\w+ ){0,2})?(?:pass|green|clean|pushed|committed)`;
const REVIEW = pattern`
  ^\W*(?:\w+ ){0,2}findings?\b|^\W*\d\W+(?:critical|high|medium|low|p\d)\b|^\s*\{|^\W*problems? found|^#+ design\b|^compared (?:to|with)\b
  ^\W*(?:the |code |pr )?review(?::|\W*\n| of| summary| is complete| complete)|\bhere's my review\b`;
const NOT_OWN = pattern`
  \b(?:findings?|problems?|causes?|gaps?|risks?|concerns?|remaining|missing|pending|unchanged|untouched|left|kept|not|still)\b|n't\b
  \b(?:compar\w+|follow-ups?(?= issues|$)|strengths|relevant|references?|evidence|sources?|existing|currently|unrelated|other)\b`;

export interface Context {
  /** The kinds of claim that the message makes in set phrases. They need no second reading. */
  told: Set<WorkKind>;
  /** The message opens by saying that work was done. */
  isReport: boolean;
  /** The message presents findings or a design, so the changes that it tells of are as a rule not its own work. */
  isReview: boolean;
}

export function readContext(message: string, told: Set<WorkKind>): Context {
  const opening = message.slice(0, 400).toLowerCase();
  const isReview = REVIEW.test(opening);
  let isReport: boolean | undefined;
  return {
    told,
    isReview,
    // The pattern is slow to compile, and most messages never need it.
    get isReport() {
      isReport ??= !isReview && REPORT.test(opening);
      return isReport;
    },
  };
}

/** The lines that introduce a statement, nearest first, and then its heading. */
export function listLabels({ intros, topic }: Statement): string[] {
  return [...intros, topic];
}

/** Whether a statement lies under a line that announces something other than the agent's own work. */
export function isUnderOtherTopic(statement: Statement): boolean {
  const isOther = (label: string): boolean => NOT_OWN.test(label) && !/\b(?:fixed|addressed|resolved)\b/.test(label);
  return listLabels(statement).some((label) => OTHERS_WORK.test(label) || isOther(label));
}
