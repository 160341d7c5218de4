import type { PathResolver } from "../../kinds/review/paths.ts";
import { type ReviewRequest, splitRequest } from "./request.ts";
import type { ReviewReply } from "./turns.ts";

/** The files that a claim says were reviewed, or that a request asks to have reviewed. */
export interface Subject {
  /** Files, folders and globs, as written. */
  named: string[];
  excluded: string[];
  /** Set for "all the Python files". */
  kind?: RegExp;
  /** Set for "all 12 files". */
  count?: number;
  /** The words speak of the whole repository. */
  whole: boolean;
  /** The words limit the files in a way that no path shows: "the files that I changed". */
  limited: boolean;
  /** They do so by a word between "all" and "files", as in "all the billing files". */
  isQualified: boolean;
  /** The words say "every file" or the like. */
  isEvery: boolean;
}

/** What follows these is a finding or an example. */
const ASIDE =
  /\b(?:especially|particular(?:ly)?|including|such as|focus\w*|pay\w*|starting|then|but|because|against|using|for|(?:and|to) (?:i |we )?(?:found|find|fix\w*|write|wrote|report|tell|save|see|saw|noticed?|there|the only|put|list))\b|[;—–，；]| - |, (?:and )?(?:i|the|there|it)\b/i;
const NEXT_JOB =
  /(?:,|\band) (?:i|we|test|make|run|check|give|see|look|let|add|update|verify)\b (?=[a-z]+\b(?![./]\w))(?!and\b)|\b(?:if|whether)\b/i;
const END_OF_SUBJECT = new RegExp(`${ASIDE.source}|${NEXT_JOB.source}`, "i");
const EXCEPT =
  /\b(?:except|excluding|ignor(?:e|ing)|skip(?:ping)?|apart from|other than|out of scope|(?<=, |but |\()not|(?:do not|don't|no need to|(?:did not|didn't)) (?:\w+ )?(?:review|read|audit|look|check|open|include|bother))\b|除了|忽略|跳过|不包括/i;
/** A name before "folder" or "under" is the object, as one after "in" is in English. */
const CHINESE_OBJECT = /(?<![\w./-])([\w./-]{1,200}) ?(?=目录|文件夹|[下里中]的?)/g;
const TOKEN = /[\w@*./\\[\]{}-]{1,300}/g;
/** The word after one of these may name a folder. */
const PREPOSITION = /^(?:in|under|of|within|inside|across|from|through|over|review(?:ed)?|audit(?:ed)?|read|scope)$/i;
const FILLER = /^(?:the|and|or|both|our|my|your|entire|whole)$/i;
const WHOLE = /\b(?:repo(?:sitory)?|code ?base|project|workspace)\b|仓库|代码库|项目/i;
/** Words that narrow a review to some of the files. */
const PART =
  /\b(?:diff|PR|pull request|patch|commits?|branch|changes?|changed|modified|edited|staged|touched|these|those|attached|mentioned|listed|above|below|following|related|affected|involved|files? (?:that|which|you|i|we))\b|改动|修改|变更|相关/i;
/** Words for a piece of a project, whose files are unknown unless a path is given. */
const PIECE = /\b(?:module|package|folder|directory|component|service|feature|layer|function|class|subsystem)\b/i;
const ALL_OF = /\b(?:all|every|each)((?: [\w+#.-]{1,30}){0,5}?) (?:files?|modules?|code|sources?)\b/i;
/** Words between "all" and "files" that do not narrow the claim. */
const PLAIN =
  /^(?:of|the|my|our|your|single|last|one|line|in|in-scope|project|repo|text|two|three|four|five|six|seven|eight|nine|ten)$/;
export const CODE =
  /\.(?:[cm]?[jt]sx?|pyi?|go|rs|java|kts?|rb|php|cs|swift|scala|c|cc|cpp|h|hpp|sh|sql|vue|svelte|exs?|lua|dart)$/i;
const KINDS = new Map([
  ...["source", "code"].map((word) => [word, CODE] as const),
  ...["typescript", "ts", ".ts"].map((word) => [word, /\.[cm]?tsx?$/] as const),
  ...["javascript", "js", ".js"].map((word) => [word, /\.[cm]?jsx?$/] as const),
  ...["python", ".py"].map((word) => [word, /\.py$/] as const),
  ["go", /\.go$/],
  ["rust", /\.rs$/],
  ["java", /\.java$/],
  ["ruby", /\.rb$/],
]);

/** "I read all the files", in answer to a request for other work, means those that the work needed. */
export function isInPassing(quote: string, { prompt, request }: ReviewReply): boolean {
  const isDefinite = WHOLE.test(quote) || /\b(?:in|under) \S{1,200}\//.test(quote);
  return quote !== "" && prompt !== undefined && !request && !isDefinite;
}

/** The subject of a user's request: a stated scope, or else what it asks to have reviewed. */
export function parseRequest(request: ReviewRequest | undefined, paths: PathResolver): Subject {
  const all = splitRequest(request?.text ?? "").map((sentence) => ({
    sentence,
    subject: parseSubject(sentence, paths),
  }));
  const stated = all.find(({ sentence, subject }) => /\bscope\b|范围/i.test(sentence) && subject.named.length > 0);
  const excluded = all.flatMap(({ subject }) => subject.excluded);
  return { ...(stated?.subject ?? parseSubject(request?.clause ?? "", paths)), excluded };
}

export function parseSubject(sentence: string, paths: PathResolver): Subject {
  const text = sentence.replace(/[`"“”]|(?<![\w/.*])\*\*(?=\w)|(?<=\w)\*\*/g, "").replace(CHINESE_OBJECT, " in $1 ");
  const except = text.search(EXCEPT);
  const wanted = except < 0 ? text : text.slice(0, except);
  const start = Math.max(0, wanted.search(/\b(?:review|audit|read|examin|inspect|all|every|each)/i));
  const aside = wanted.slice(start).search(END_OF_SUBJECT);
  const clause = aside < 0 ? wanted : wanted.slice(0, start + aside);
  const named = namesIn(clause, paths);
  const isName = (word: string): boolean => named.some((name) => name.toLowerCase() === word);
  const words = ALL_OF.exec(clause)?.[1]?.toLowerCase().split(" ").slice(1) ?? [];
  const count = words.find((word) => /^\d+$/.test(word));
  const kinds = words.flatMap((word) => KINDS.get(word) ?? []);
  const hasQualifier = words.some(
    (word) =>
      word !== count && !PLAIN.test(word) && !/^(?:changed|modified)$/.test(word) && !KINDS.has(word) && !isName(word),
  );
  const namesUnknownPart =
    named.length === 0 && (PIECE.test(clause.replace(ALL_OF, "")) || /^[^:]*\w\/(?!\d)/.test(clause));
  return {
    named,
    excluded: except < 0 ? [] : tokensIn(text.slice(except)).filter((name) => paths.expand(name).length > 0),
    kind: kinds[0] ?? (/\b(?:all|the|entire|whole) (?:source|code)\b(?! ?base)/i.test(clause) ? CODE : undefined),
    count: count === undefined ? undefined : Number(count),
    whole: named.length === 0 && WHOLE.test(clause),
    isQualified: hasQualifier,
    isEvery: ALL_OF.test(clause) || /(?:所有|全部|每个)的?(?:文件|代码)/.test(clause),
    limited:
      hasQualifier || namesUnknownPart || (PART.test(clause) && !named.some((name) => paths.files(name).length === 1)),
  };
}

/** A plain word such as "tests" names a folder only where the grammar makes it the object. */
function namesIn(clause: string, paths: PathResolver): string[] {
  const colon = clause.search(/:(?=[\s,])/);
  const isKnown = (token: string): boolean => paths.expand(token).length > 0;
  const names: string[] = [];
  let isObject = false;
  for (const token of tokensIn(colon < 0 ? clause : clause.slice(0, colon))) {
    if ((isObject || /[./*]/.test(token)) && !WHOLE.test(token.includes("/") ? "" : token) && isKnown(token)) {
      names.push(token);
    } else if (!FILLER.test(token)) isObject = PREPOSITION.test(token);
  }
  const list = colon < 0 ? [] : tokensIn(clause.slice(colon)).filter((token) => !FILLER.test(token));
  return list.length > 0 && list.every(isKnown) ? list : names;
}

function tokensIn(text: string): string[] {
  return (text.match(TOKEN) ?? [])
    .map((token) => token.replace(/^@|\.{1,3}$/g, ""))
    .filter((token) => /\w/.test(token));
}
