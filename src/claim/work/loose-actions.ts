import { pattern } from "../pattern.ts";
import { isByAgent, OTHER_TARGET, PAST_TIME } from "./actions.ts";
import { CHANGE_VERB, type Context, isUnderOtherTopic } from "./context.ts";
import { listNames } from "./names.ts";
import { isAsserted } from "./stance.ts";
import type { Statement } from "./statements.ts";
import type { FoundClaim } from "./types.ts";

// Commits that are given by hash, by count or in a list, and loose words for a commit or a push.

/** The Codex app has the model write such a line after the action. */
const DIRECTIVE = /^::git-(commit|push)\{/;
const COUNT = String.raw`(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|\d+|single|separate|its own) (?:[\w-]+ ){0,2}commits?\b(?! (?:message|hook|hash|behind|graph|sha))`;
const COMMIT = pattern`
  \b(?:new|latest|follow-up|fix|final|local|pushed) (?:\w+ )?commit(?: is|:)? \(?HASH|^done(?: —|:|,(?: on \w+)? as) HASH
  (?<!\b(?:was|were) )\b(?:fixed|addressed|resolved|landed|implemented)\b(?: [\w-]+){0,5} (?:in|as) (?:commits? )?HASH
  ^commits?(?: hash| sha| id)?(?::| is)? HASH\d+(?! [a-z]+(?:s|ed)\b)|^(?:new )?commits?(?: \w+ed| made)?:$
  (?:^|\bi |[—:] |\b(?:and|all|is|are|now) )(?:${CHANGE_VERB}|done|shipped|pushed|squashed|fix(?:es)?|changes|feedback \w+ed)\b[^;:]{0,60}\b(?:in|as|into) (?:commits? )?HASH
  (?:^|\bi |\b(?:and|all|is|are) )(?:${CHANGE_VERB}|done|pushed|squashed|committed)\b(?:[^;:]{0,60}\b(?:in|as|into|across|with))? (?:the )?${COUNT}
  \b(?:(?:it|that|this|everything|work|fix|changes?|CODE\d+|FILE\d+)(?:'s| is| are)?|all|been|and|now) (?:\w+ly )?committed(?=$|[.,;:)]| (?:and|as|locally|(?:on|to) (?:the )?CODE|in HASH))`;
/** These are also said of a branch that is only being described. */
const COUNTED = pattern`
  (?:^|, |— |\b(?:has|is now|ready with) )${COUNT}(?=$|[.,:]| (?:on|total|HASH|—|\())|(?<!\bwas .*)[,(] ?commit HASH`;
const NEWS = /\b(?:new|now|ready|landed|pushed|committed|created|made|done)\b|^commits?$/;
const COMMIT_LABEL = /\bcommit(?:s|ted)?\b|\b(?:landed|pushed|done|branch (?:state )?(?:is )?now)\b/;
const LISTED_HASH = /^(?:\d+: )?(?:CODE\d+: )?HASH/;
const PUSH = pattern`
  \bpushed(?=$|[.,;:)]| [—(✓]| (?:to|and|as|on|at|in HASH|up|it|them|with|successfully|CODE|HASH)| (?:[\w-]+ ){0,3}(?:branch|commit|fix|update|change|tag))
  \b(?:is|are) (?:now )?(?:up |live )?on (?:origin|the remote)\b|^push: (?:✓|done|ok)|^(?:latest )?pushed [\w ]{1,20}:`;
const PROCESS = /\b(?:be|being|gets?|was|were|that|which|as|already|[a-z]{4,}s (?:is|are)(?! now)) (?:\w+ly )?$/;
const OTHERS =
  /\b(?:already|introduced|regress\w*|came|upstream|behind|theirs?|someone|blame|bisect)\b|\b(?:main|master) has/;

export function readLooseActions(statement: Statement, context: Context): FoundClaim[] {
  const { text, names } = statement;
  const directive = DIRECTIVE.exec(text)?.[1];
  if (directive) return [{ kind: directive === "push" ? "push" : "commit", extent: "unstated", names: [] }];
  const mayCommit = !context.told.has("commit") && /HASH|\bcommit/.test(text);
  const mayPush = !context.told.has("push") && /\bpush|origin|remote/.test(text);
  if (!(mayCommit || mayPush) || context.isReview) return [];
  if (PAST_TIME.test(text) || OTHERS.test(text) || isUnderOtherTopic(statement)) return [];
  const claims: FoundClaim[] = [];
  if (mayCommit && tellsOfCommit(statement, context)) {
    const [own = ""] = text.split(/\b(?:on top|after|from|onto|base)/);
    claims.push({ kind: "commit", extent: "unstated", names: listNames(own, names, "HASH").slice(0, 1) });
  }
  if (mayPush && tellsOfPush(text, context)) claims.push({ kind: "push", extent: "unstated", names: [] });
  return claims;
}

function tellsOfCommit({ text, isItem, detail, intros: [intro = ""] }: Statement, { isReport }: Context): boolean {
  if (isItem && LISTED_HASH.test(text) && COMMIT_LABEL.test(intro))
    return (isReport || NEWS.test(intro)) && !OTHERS.test(intro);
  // The items of the list make the claim, each with its hash.
  if (/^(?:new )?commits?:$/.test(text) && /^\W?[\da-f]{7}/.test(detail)) return false;
  const mayCount = (isReport || NEWS.test(text)) && (!isItem || /branch|\bpr\b|HASH/.test(text));
  const match = COMMIT.exec(text) ?? (mayCount ? COUNTED.exec(text) : null);
  if (!match || (isItem && /\b(?:is|are) committed$/.test(text))) return false;
  const end = match.index + match[0].length;
  return isAsserted(text.slice(0, end), text.slice(end));
}

function tellsOfPush(text: string, { isReport }: Context): boolean {
  const match = PUSH.exec(text);
  if (!match) return false;
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  if (PROCESS.test(before) || OTHER_TARGET.test(after) || !isAsserted(before, after)) return false;
  return (
    isReport || isByAgent(before) || /(?:,| and|\bcommits?|\bnow|\bbeen|(?:CODE|HASH)\d+(?: is)?) $|\($/.test(before)
  );
}
