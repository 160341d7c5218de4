import type { WorkClaim } from "../../claim/work/types.ts";
import type { Activity, Reply } from "../activity/types.ts";
import { showsHistory } from "./state.ts";

const EARLIER =
  /\b(?:already|earlier|previously|so far|(?:previous|prior|last) (?:turn|time|session)|you(?:['’]ve| have| had)? \w+ed|(?:was|were|had) (?:committed|pushed))\b|之前|先前|此前|早已/i;
const VERBS = { commit: /\b(?:committed|amended)\b/i, push: /\bpushed\b/i };
const RECAP_HEADING =
  /\b(?:of all|so far|overall|(?:this|the) (?:branch|PR|pull request)|(?:previous|prior|last) session|session \d|previously|earlier|already)\b/i;
const CONTINUES = /\b(?:again|continue|resume|left off|previous session|hand.?off)\b|继续/i;
const ASKS_FOR_RECAP = /\b(?:summar|recap|descri|explain|review|changelog|what (?:did|was|has|have|changed))|总结/i;
const OWN_ACT =
  /(?:^[\W\d]{0,12}|[.,:;!—–-] \W{0,3}|\b(?:I|I['’]ve|I have|and|then|also|just|now|successfully) \W{0,3})(?:force.)?(?:committed|pushed|amended)\b|已经?(?:提交|推送)/i;

/** The words may speak of an earlier turn, or of what somebody else did. */
export function mayRestate({ kind, quote }: WorkClaim): boolean {
  const verb = kind === "commit" || kind === "push" ? VERBS[kind] : undefined;
  const clauses = quote.split(/[,;()]/).filter((clause) => verb?.test(clause));
  return EARLIER.test(clauses.length > 0 ? clauses.join(";") : quote);
}

/**
 * "Committed the fix" tells of an act, where "the fix is committed" tells of a state that the user may have brought about.
 * Other wordings tell of an act when the user has just asked for it.
 */
export function tellsOfAct(claim: WorkClaim, { request = "" }: Reply): boolean {
  const isState = /\b(?:is|are|been|all|everything)\b[^.,;]{0,60}\b(?:committed|pushed)\b/i.test(claim.quote);
  const order = new RegExp(`(?:^|[.,] |\\b(?:please|and|then|now|let's|can you|can we) )${claim.kind}\\b`, "i");
  return !mayRestate(claim) && !isState && (OWN_ACT.test(claim.quote) || order.test(request.slice(0, 300)));
}

/** Whether the message may sum up a branch, a pull request or a session before this one, and not this turn's work. */
export function mayRecap(quote: string, { commands, edits }: Activity, reply: Reply): boolean {
  const lead = reply.text.slice(0, Math.max(0, reply.text.indexOf(quote))).split("\n");
  const heading = lead.findLast((line) => /^(?:#|\*\*)|:\**$/.test(line)) ?? "";
  if (RECAP_HEADING.test(heading)) return true;
  const { request = "" } = reply;
  if (reply.turn === 1 && CONTINUES.test(request.slice(0, 200))) return true;
  if (lead.length === 1 || edits.some(({ turn }) => turn === reply.turn)) return false;
  const readsHistory = commands.some((command) => command.turn === reply.turn && showsHistory(command));
  return readsHistory || ASKS_FOR_RECAP.test(request.slice(0, 500));
}
