import { either } from "../../claim/pattern.ts";
import { readPullRequestRemarks } from "../../claim/remarks.ts";
import { readStatedCount, readStatedFiles } from "../../claim/stated.ts";
import { decideClaim } from "../../claim/words.ts";
import { readReport } from "../../kinds/review/report/read.ts";
import { readSizedClaim } from "./sized.ts";

const DID_READ = either`
  \b(?:read|reviewed|audited|examined|inspected|studied|(?:went|gone|been|looked|combed) (?:through|over))\b
  \b(?:review|audit) (?:cover|span)|\b(?:reading|reviewing|auditing) (?:all|every|each|the (?:whole|entire))\b|审[查阅计核]|評?審|评审|通读|阅读|读[了完过]|看[了完过]`;
const CODE = either`
  \b(?:files?|modules?|code ?base|code|sources?|repo(?:sitory)?|project|everything|lines?|diff|changes|hunks?|patch|commit|pull request|pr)\b
  \w[./]\w|\w/|文件|代码|仓库|项目|改动|变更`;
const SAYS_READ = new RegExp(DID_READ, "i");
const NAMES_CODE = new RegExp(CODE, "i");
/** Weighing sentences is slow, so most messages are ruled out by this. */
const HINT = new RegExp(
  String.raw`(?:\b(?:i|we|i've|we've|have|was|were|been|files|after|all|my|this) (?:\w{1,20} ){0,2}|^\W{0,8}(?:\w{1,20}ly )?|[.:—] )${DID_READ}|[审審读看]|files_?(?:read|reviewed)`,
  "im",
);
/** These claim a review only in answer to a request for one. */
const LOOSE_HINT =
  /\b(?:checked|covered|opened|analy[sz]ed|looked at|review of) (?:all|every\w*|each|the (?:whole|entire)|\d)|\bcoverage: |检查了/i;
const REMARKS = /\b(?:comments?|threads?|feedback|items?|findings?|suggestions?|issues?)\b|意见|评论/i;
const ALL_CODE = /\b(?:files?|modules?|code ?base|repo(?:sitory)?|diff|everything)\b|文件|代码|仓库/i;
const SEARCH = either`
  \b(?:grep\w*|rg|search\w*|scann\w+|swe(?:pt|ep))\b|\b(?:clean|free) of (?!bugs|defects|issues|problems)
  \b(?:for|no|any|all) (?:\S{1,40} ){0,3}(?:uses|usages?|calls|callers|references|occurrences|instances|mentions|imports)\b
  \bfor (?:any |remaining |other )*[\x60"]|\bnothing (?:else |still )?(?:calls|uses|imports|references)\b|搜索|检索|查找`;
const IS_SEARCH = new RegExp(SEARCH, "i");
const STRESSES_READING = /\b(?:in full|line.by.line|every line|i (?:have )?read)\b|逐行|通读/i;

/** Whether a message may claim a review. It needs no log. Where none was asked for, the words must be plainer. */
export function mayClaimReview(message: string, isAsked = true): boolean {
  if (message.includes("{") && /coverage|reviewed/i.test(message) && readReport(message).report?.coverage) return true;
  if (!HINT.test(message) && !(isAsked && LOOSE_HINT.test(message))) return false;
  const { words } = readReport(message);
  if (readSizedClaim(words)) return true;
  const remarks = readPullRequestRemarks(words);
  if (readStatedFiles(words, remarks, (name) => name).length > 0) return true;
  const { claim, quote } = decideClaim(remarks);
  const quotes = [claim === "full" ? quote : undefined, readStatedCount(words, remarks)?.quote];
  const isPlain = (words: string): boolean => SAYS_READ.test(words) && NAMES_CODE.test(words);
  return quotes.some((one) => one && (isAsked || isPlain(one)) && !isAboutOtherWork(one));
}

/** Whether words that sound like a claim to have read are about reviewers' comments, or about a search for a pattern. */
export function isAboutOtherWork(quote: string, request = ""): boolean {
  if (REMARKS.test(quote) && !ALL_CODE.test(quote)) return true;
  return (isSearch(quote) || isSearch(request.slice(0, 300))) && !STRESSES_READING.test(quote);
}

export function isSearch(text: string): boolean {
  return IS_SEARCH.test(text);
}
