import { either, pattern } from "../pattern.ts";
import { listNames } from "./names.ts";
import { isAsserted, leadingClause } from "./stance.ts";
import type { Statement } from "./statements.ts";
import type { FoundClaim } from "./types.ts";

// Claims that the agent committed or pushed.

const ADVERBS = "(?:(?:also|just|now|then|already|successfully|all|both|first|finally|force|locally)[ -])*";
const PAST = "(?:[a-z-]{2,}ed|done|made|wrote|rewrote|ran|reran|built|split|kept|took|put|set|reset|left|found|did)";
const SPEAKER = "(?:i|we)(?:'ve| have)?";
const BY_AGENT = pattern`
  (?:^|: )(?:✓ )?(?:(?:yes|yep|ok|okay|done|good|great|so|and|now),? )?${ADVERBS}$
  \b${SPEAKER} ${ADVERBS}$
  ^${SPEAKER} ${ADVERBS}${PAST}\b.*, and ${ADVERBS}$
  (?:^(?:✓ )?|: |\b${SPEAKER} )${ADVERBS}${PAST}\b(?:(?!\b(?:that|which|who|where|was|were|is|are|gets?|be|you)\b).)*(?:,| and| then| &| \+) ${ADVERBS}$`;
const WORK = either`
  everything|all|both|it|that|this|they|HASH\d+
  (?:(?:all|both|the|my|these|those|this|your) )*(?:[\w-]+ ){0,2}(?:changes?|fix(?:es)?|work|merge|pr|commits?|branch|edits?|updates?)(?: (?:CODE|HASH)\d+)?`;
const PASSIVE = new RegExp(
  `(?:^(?:✓ )?|[,:] | and )${WORK}(?:'s| is| are| was| were| ha(?:s|ve)(?: now)? been)? ${ADVERBS}(?:(?:${PAST}|clean|in|green|complete)(?: [\\w]+){0,2}(?:,|,? and) ${ADVERBS})*$`,
);
const AFTER_RESULT = /\b(?:pass(?:es|ed|ing)?|green|clean|HASH\d+)(?:,|,? and) $|\b(?:HASH|CODE)\d+ \($/;
/** A hash that is given as the result, and may yet be that of a commit under review. */
const HASH_GIVEN =
  /^(?:(?:new |latest )?commit(?: hash)?:?|(?:fixed|done|addressed|landed|shipped) (?:[\w -]{1,40} )?(?:in|as)(?: (?:[\w-]+ )?commit)?) (HASH\d+)(?=$|[.,:]| [—(CQ]| and| on)/;
const VERBS = {
  commit: {
    verb: /\b(?:committed|amended)\b/g,
    object: pattern`
      ^(?:$|[.,;!)]| [—(✓&+]|:(?:$| (?:HASH|CODE|QUOTE|✓|yes)))
      ^ (?:as|on|in|with|and|it|them|that|this|these|those|both|all|everything|the|my|your|only|just|separately|locally|successfully|cleanly|now|too|at|changes|\d+)\b
      ^ (?:HASH|CODE|FILE|QUOTE)\d|^ [\w-]+ (?:updates?|fix(?:es)?)\b|^ to (?:CODE|the (?:current )?branch|main|master|branch)`,
  },
  push: {
    verb: /\bpushed\b/g,
    object: pattern`
      ^(?:$|[.,;!)]| [—(✓&+]|:(?:$| (?:HASH|CODE|QUOTE|✓|yes)))
      ^ (?:as|to|on|with|and|successfully|cleanly|now|too|up|upstream|HASH\d+|CODE\d+)\b(?! (?:down|into))
      ^ (?:it|them|that|this|both|all|everything)(?:$|[.,;:]| (?:to|and|as|up|with|—))
      ^ (?:[\w-]+ ){0,4}(?:branch(?:es)?|commits?|changes?|fix(?:es)?|updates?|tags?|docs|follow-up|CODE\d+|HASH\d+)\b(?! (?:down|into))`,
  },
};
const PHRASES = {
  commit: pattern`
    (?:^|\b${SPEAKER} | and |, )(?:created|made) (?:(?:a|the|one|two|three|four|\d+|new|separate|single|signed|local|follow-up|merge) )*commits?\b(?! (?:message|hook|helper))
    ^(?:the |two |three |\d+ )?commits? (?:HASH\d+ )?(?:(?:is|was|were|has been) )?(?:created|made|done|succeeded|successful|complete)\b(?! (?:by|with|via|during|before|after|when))`,
  push: /^(?:the )?(?:force[ -])?push (?:succeeded|went through|(?:is |was )?(?:successful|complete|done))/,
};
/** "Pushed to" a device, a queue or a service is no push of git. A branch's name often has a hyphen or a slash. */
export const OTHER_TARGET =
  /^(?: (?!and\b)[\w-]+){0,3}? (?:in)?to (?![^,;.]{0,40}(?:\b(?:origin|upstream|remotes?|main|master|trunk|dev|develop|branch(?:es)?|git\w*|bitbucket|pr|mr|pull request|fork|repo\w*|it|trigger|update|re-?run|ci)\b|CODE|QUOTE|HASH|\w[/-]\w|#\d))/;
const DATABASE = /^ (?:in|with|as) (?:\w+ ){1,3}transactions?(?:$|[.,;])/;
export const PAST_TIME =
  /\b(?:previous|earlier|last|prior|another) (?:\w+ )?(?:session|conversation|commits)|\b(?:by (?!me)|yesterday|ago\b)/;

/** Whether the verb after this text has the agent for its subject, as in "I …" or "Fixed it and …". */
export function isByAgent(before: string): boolean {
  return BY_AGENT.test(leadingClause(before));
}

export function readGitClaims(statement: Statement): FoundClaim[] {
  return (["commit", "push"] as const).flatMap((kind): FoundClaim[] => {
    const { text, names } = statement;
    const { verb, object } = VERBS[kind];
    const said = [...text.matchAll(verb)].find(({ 0: word, index }) => {
      const [before, after] = [text.slice(0, index), text.slice(index + word.length)];
      if (word === "amended" && !/^(?:[.,]| and| (?:it )?(?:as|into)| (?:[\w-]+ ){0,2}(?:commit|HASH))/.test(after))
        return false;
      return (word === "amended" || object.test(after)) && hasOwnSubject(statement, before, after);
    });
    const match = said ?? PHRASES[kind].exec(text);
    const given = kind === "commit" && !match && HASH_GIVEN.exec(text)?.[1];
    if (given) return [{ kind, extent: "unstated", names: listNames(given, names, "HASH"), isImplied: true }];
    if (!match) return [];
    const after = text.slice(match.index + match[0].length);
    if (!isAsserted(text.slice(0, match.index), after) || PAST_TIME.test(text)) return [];
    if ((kind === "push" ? OTHER_TARGET : DATABASE).test(after)) return [];
    return [{ kind, extent: "unstated", names: listTargets(kind, after, names) }];
  });
}

function hasOwnSubject({ isItem }: Statement, before: string, after: string): boolean {
  if (before.endsWith("(") && after.startsWith(" as HASH")) return true;
  if (isByAgent(before) || AFTER_RESULT.test(before)) return true;
  // In a list, "changes are committed" is as a rule a step of some process that is being explained.
  const mayDescribe = isItem && /\b(?:is|are|was|were) $/.test(before) && !/HASH|pushed/.test(after);
  return !mayDescribe && PASSIVE.test(leadingClause(before));
}

/** The hash that follows the verb, and for a push the branch. A hash further on may be of any other commit. */
function listTargets(kind: "commit" | "push", after: string, names: string[]): string[] {
  const [near = ""] = after.split(/[;,]|\b(?:on top|after|replac|revert|from|over|before|which|that|onto|for|of)/);
  const hashes = listNames(near, names, "HASH");
  if (kind === "commit") return hashes;
  const branch = /(?:^|\b(?:to|branch)) (CODE\d+)/.exec(near)?.[1] ?? "";
  return [...hashes, ...listNames(branch, names, "CODE").filter((name) => /^\w[\w./-]*$/.test(name))];
}
