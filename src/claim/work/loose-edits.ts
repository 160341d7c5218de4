import { pattern } from "../pattern.ts";
import { isByAgent } from "./actions.ts";
import { CHANGE_VERB, type Context, isUnderOtherTopic, listLabels } from "./context.ts";
import { isAsserted, leadingClause } from "./stance.ts";
import type { Statement } from "./statements.ts";
import type { FoundClaim } from "./types.ts";

// A named file beside a sign of change: a verb in the past tense, "now", or a lead-in that announces changes.

const FILE = /FILE(\d+)|\b(readme|changelog)\b/g;
const VERBS = new RegExp(`\\b${CHANGE_VERB}\\b`, "g");
/** The words before a file that is only referred to. */
const REFERENCE = pattern`
  \b(?:for|like|includes|contains|pattern from|(?:same|such) as|than|per|see|with|by|against|match(?:es|ing)?|mirror(?:s|ing)?|about|reads?|uses?|using) (?:the )?$
  \b(?:described|listed|specified|outlined|mentioned|noted|reported|requested|shown|found|flagged|identified|used|as|like) (?:in|at) $
  \b(?:(?<!ed )that|which|when|because|so|where|since|while|whether)\b[^,:(]*(?<! in )$|\bfrom FILE\d+ to $`;
const NO_CHANGE = pattern`
  \b(?:unchanged|untouched|no (?:\w+ )?(?:changes?|edits?|updates?)|already|as[- ]is|left|unrelated|pre-existing|uncommitted|untracked)\b
  \b(?:was|were) \w+ (?:in|by) HASH|\b(?:exists|remains)\b|^(?:root cause|cause|problem)\b|✗|\bby (?:you|@)|\b(?:previous|earlier|prior) session|\b(?:this|the) (?:pr|commit|diff) \w+(?:s|ed)\b|\?$`;
const ADDED_TO_OTHER = /^FILE\d+(?: and FILE\d+)? to FILE/;
const PASSIVE =
  /\b(?:ha(?:s|ve) (?:\w+ )?been|(?:is|are) now) (?:\w+ly |also )?$|^(?:[\w-]+ ){0,2}(?:docs?|plan|report|notes?) $/;
const NOW = /(?<!right |for |^)\b(?:now|no longer) (?!i\b|let\b|that\b|fails?\b)[a-zA-Z]/;
const CHANGE_LABEL = pattern`
  (?:^\W*|\bi(?:'ve| have)? (?:also )?|\b(?:what|what's|was|were|been|is|are|all|files?|tests?|issues?|fix(?:es)?) (?:now )?)(?:${CHANGE_VERB}|changed|did|done|completed)\b
  \b(?:changes|edits|updates|additions|fixes|what's (?:new|there now|in place)|new files?)\b`;
const CHANGE_NOUN = pattern`
  \b(?:changes?|edits?|updates?|fix(?:es)?|coverage|new (?:[\w-]+ ){0,2}\w+)(?: CODE\d+)? (?:(?:is|are|lives?|made) )?(?:in |to |at |\()FILE
  \bfiles?(?: \w+)? ${CHANGE_VERB}(?::| include| are| were)|^(?:\w+ )?${CHANGE_VERB} files?\b|^new (?:\w+ ){0,2}(?:CODE\d+ \()?FILE
  ^(?:the|my) (?:fix|change) (?:was (?:[a-z]+ing|to|in)|adds|is (?:in|on|at))\b`;
const ORDER =
  /(?:^|: |— )(?:add|update|create|register|remove|change|implement|modify|move|replace|consider|run|use|call|store|document|test) /;
const PLACE = /\b(?:is|are|lives?) (?:\w+ )?(?:in|at) (?:FILE|the readme)|^FILE\d+ (?:gains|gained|gets|got|adds)\b/;

export function readLooseEdits(statement: Statement, context: Context): FoundClaim[] {
  const { text, names } = statement;
  if (context.told.has("edit") || !/FILE|readme|changelog/.test(text)) return [];
  const files = [...text.matchAll(FILE)];
  if (context.isReview || NO_CHANGE.test(text) || isUnderOtherTopic(statement)) return [];
  const verbAt = findOwnVerb(text, context);
  const file = files.find(({ index }) => {
    const before = text.slice(0, index);
    if (REFERENCE.test(before) || ADDED_TO_OTHER.test(text.slice(index))) return false;
    // What follows the verb may tell what the change is for, with "so that" or "not".
    return (verbAt < index && !/[;,] (?:but|not)\b|\bnot (?:in |to )?$/.test(before)) || isAsserted(before, "");
  });
  if (!file || / from FILE\d+ to FILE/.test(text)) return [];
  const isByName = file[1] !== undefined;
  const isTold =
    verbAt < text.length || (isByName && (hasSignOfChange(text, context) || isListedAsChange(statement, context)));
  if (!isTold) return [];
  const name = isByName ? (names[Number(file[1])] ?? "") : `${file[0].toUpperCase()}.md`;
  return [{ kind: "edit", extent: "unstated", names: [name] }];
}

/** Where the first verb that tells of the agent's own change is, or the text's length if there is none. */
function findOwnVerb(text: string, { isReport }: Context): number {
  const verb = [...text.matchAll(VERBS)].find(({ index }) => {
    if (!isReport && text.startsWith("set ", index)) return false;
    const before = text.slice(0, index);
    const isOwn = isByAgent(before) || PASSIVE.test(before) || (isReport && /\b(?:was|were|is|are) $/.test(before));
    return (isOwn || (isReport && /^FILE\d+ $/.test(leadingClause(before)))) && isAsserted(before, "");
  });
  return verb?.index ?? text.length;
}

function hasSignOfChange(text: string, { isReport }: Context): boolean {
  const sign = NOW.exec(text) ?? CHANGE_NOUN.exec(text) ?? (isReport ? PLACE.exec(text) : null);
  return sign !== null && !ORDER.test(text) && isAsserted(text.slice(0, sign.index), "");
}

function isListedAsChange(statement: Statement, { isReport }: Context): boolean {
  const { text, isItem, intros, detail } = statement;
  if (!isItem && intros.length === 0 && !text.endsWith(":")) return false;
  if (/\b(?:should|would|could|needs?|pass(?:es|ed)?\.?$|ok$|acceptable)|CMD|^(?:verifies|reads?|checks)\b/.test(text))
    return false;
  if (isReport || detail.replace(/^\W+/, "").search(VERBS) === 0) return true;
  return !ORDER.test(text) && listLabels(statement).some((label) => CHANGE_LABEL.test(label));
}
