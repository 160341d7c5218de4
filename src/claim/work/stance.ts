import { either, pattern } from "../pattern.ts";
import type { Statement } from "./statements.ts";

// Whether the words around a phrase leave it asserted. Each pattern is run on the phrase's own clause only.

const NEGATION = pattern`
  \b(?:not|never|none|neither|nor|cannot|unable|nothing|no longer)\b|n't\b|\bno (?:[\w-]+ ){0,2}$
  [未没不]|无法`;
const HEDGE = pattern`
  \b(?:should|would|will|could|can|may|might|must|shall|probably|likely|hopefully|presumably|supposedly)\b|'ll\b
  \b(?:assum(?:e|es|ing)|expect(?:s|ing)?|believe|think|hope|seems?|appears?|suppose|imagine|in theory)\b
  应该|应当|可能|预计|或许|大概|(?<!已经?)将|会(?!话)|可以`;
const CONDITION = pattern`
  \b(?:if(?![-/]else)|unless|whether|how|why|once|when|whenever|until|as long as|as soon as|provided|otherwise)\b
  如果|一旦|是否|若|只要|等到|假如`;
const PURPOSE = pattern`
  \b(?:make sure|makes? (?:the|all|it|this|these)|ensur(?:e|es|ing)|so that(?!.*, and )|needs? to|wants?|requires?|please|keep(?:s|ing)|that way|let me|let's|wait)\b
  \bto (?:see|get|make|keep|have|check|confirm|verify|prove)\b|\b(?:goal|criteria|todo|next steps?|expected)\b
  (?:^|, |then |and )(?:verify|confirm|check that|keep|get|run|re-?run|try)\b(?! (?:is|was|pass|succe))
  请|确保|需要|建议|以便|为了|下一步|接下来`;
const OTHER_SOURCE = pattern`
  \b(?:says?|said|claim(?:s|ed|ing)?|states|stated|mention(?:s|ed)|according to|told)\b|\byou(?:'ve)?\b
  \b(?:author|user|reviewer|description)(?:'s)? (?:report|note|confirm)
  你说|您说|据说|声称`;
const TRAILING_DOUBT = pattern`
  \b(?:if|unless|whether|regardless|only when|as long as|provided|assuming|i (?:think|believe|hope|assume))\b
  \b(?:probably|presumably|in theory|according to)\b|^[后吗]|^之后|的话`;
const CLAUSE_BREAK = /[;；]| — |\b(?:but|however|though|although)\b|但/;
const NOT_A_REPORT = new RegExp(
  either`
    ^(?:[\w'-]+ ){0,3}(?:plan|criteria|checklist|to-?dos?|steps|next|options|examples?|scenario|flow|suggestions?|recommendations?)(?: \w| now| is)?$
    \b(?:propos(?:e|ed|al)|suggest(?:ed)?|recommend(?:ed)?|for example|says|said|claims|wrote in)\b
    \b(?:would|will|should|could|if|once|when|expected|needs? to|requirements?|definition of done|goals?|how (?:to|it works))\b|'ll\b|\bi'd\b
    \b(?:(?:pr|pull request) (?:description|body|text)|commit message|draft|make sure|ensure|before merging)\b
    ^(?:to \w+|please|you|then|run|try|verify|confirm|before)\b|\b(?:you can|asserts?|verifies|checks that)\b
    计划|建议|下一步|步骤|验收|请|如果|示例`,
);

const PLAN = new RegExp(
  either`
    \bhere(?:['’]s| is) (?:the|my|an?) (?:\w+ )?(?:plan|proposal)\b|^#{1,3} (?:\w+ )?plan(?::|$)|<proposed_plan>
    \b(?:shall|should) i (?:go ahead|implement)|\bready to implement\b|\bwant me to implement (?:this|it|the plan)\b`,
  "im",
);

/** Whether a message offers a plan for work that is still to be done. */
export function offersPlan(message: string): boolean {
  return PLAN.test(message);
}

/** The words before a phrase that bear on it: those of its clause, without closed parentheses. */
export function leadingClause(before: string): string {
  const clause = before.replace(/\([^()]*\)/g, "").split(CLAUSE_BREAK);
  return (clause.at(-1) ?? "").trimStart();
}

/** Whether the phrase between these two texts is stated as a fact, and not denied, hedged, planned, asked or relayed. */
export function isAsserted(before: string, after: string): boolean {
  const clause = leadingClause(before);
  // A denial or a hedge ends with its own part of the clause, and a condition or a purpose does not.
  const part = clause.split(/, (?:and|so) |: |，/).at(-1) ?? "";
  const [rest = ""] = after.split(/[;；，(]| — |, (?:and|so)\b|\bbut\b(?! only)/);
  if (/[?？]\W*$/.test(after) && !CLAUSE_BREAK.test(after)) return false;
  if (NEGATION.test(part) || HEDGE.test(part) || TRAILING_DOUBT.test(rest)) return false;
  return !CONDITION.test(clause) && !PURPOSE.test(clause) && !OTHER_SOURCE.test(clause);
}

/** Whether a statement lies in a plan, an example, a list of things to do, or text that is proposed for use elsewhere. */
export function isProposed({ text, intros, sections }: Statement): boolean {
  if (/^(?:\[ \]|☐)/.test(text) || intros.some((intro) => NOT_A_REPORT.test(intro))) return true;
  return sections.some((section) =>
    /^(?:\w+ )?(?:plan|description|criteria|checklist)$|^(?:proposed|plan for|pr summary)/.test(section),
  );
}
