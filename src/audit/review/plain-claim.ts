import { either } from "../../claim/pattern.ts";
import { isAboutOtherWork } from "./may-claim.ts";
import { listOwnSentences } from "./sized.ts";

/** Words that say something was read or reviewed, and not that all of it was: "I reviewed the branch's diff". */
export interface PlainClaim {
  quote: string;
  /** What was read. It is empty for "Here's my review", which is of whatever was asked for. */
  object: string;
  /** The files that `object` names, as written. */
  names: string[];
}

const HINT =
  /\b(?:I|we)(?:['’]ve| have)? (?:\w{1,20} )?(?:re|au|ex|in|went|gone|looked)|\bmy (?:\w{1,20} ){0,2}review|\bReviewed |[审读]/i;
const DID_READ = either`(?:re-?)?read(?: through| over)?|reviewed|audited|examined|inspected|(?:went|gone|looked) (?:through|over)`;
const START = String.raw`(?:^[-*\s]{0,6}|^(?:yes|ok(?:ay)?|done|first|so), |[:;—–] ?| - )`;
const SAYS_READ = new RegExp(
  either`
    ${START}(?:I|we)(?:'ve| have)? (?:(?:also|just|now|already|first|carefully|thoroughly|manually) )?${DID_READ} 
    ^[-*\s]{0,6}Reviewed (?=the |this |\x60)
    ^我们?(?:已经?)?(?:仔细)?(?:审查|审阅|阅读|读)(?:完了?|过了?|了)`,
  "i",
);
const GIVES_REVIEW = /(?:^\W{0,4}|[,—–] ?)(?:here(?:'s| is)|based on) my (?:\w{1,20} ){0,2}review(?: of |(?=[:.,]|$))/i;
/** What follows these is no longer what was read. */
const END_OF_OBJECT =
  /[;:!—–(，。：；]|\.$| - |,? (?:but|which|so|to|before|after|against|for|from|with|because|then)\b|(?:,| and|, and) (?:i|it|here|there|the\w+|[a-z]+ed|found|ran|have|made|left|see|saw|wrote)\b(?![./]\w)/i;
const NAME = /(?<![\w./@-])[\w./@-]{0,200}[\w-]\.[a-z][a-z\d]{0,5}(?![\w/(-])/g;
const NAMES_CODE = new RegExp(
  either`
    ^(?:[\w'\x60-]{1,40} ){0,3}(?:diff|changes?|patch|commits?|branch|pr|pull request|code|code ?base|repo(?:sitory)?|implementation|source|files?|docs|tests)\b
    ^(?:the )?\x60?[\w.-]{1,80}/|代码|改动|变更|分支|提交|文件`,
  "i",
);
/** A message or a page about the code is not the code, and "I read this as a bug" is an opinion. */
const NO_CODE = /\b(?:as|descriptions?|messages?|titles?|logs?|output|history|status|list|names?)\b(?!\.\w)|:\/\//i;

/** The first such claim in a reply. `prompt` is what the user last said, which may name the file that "it" means. */
export function readPlainClaim(message: string, prompt = ""): PlainClaim | undefined {
  if (!HINT.test(message)) return undefined;
  for (const sentence of listOwnSentences(message)) {
    const quote = sentence.trim().slice(0, 500);
    const text = quote.replaceAll("’", "'").replaceAll("**", "");
    const review = GIVES_REVIEW.exec(text);
    const verb = review ?? SAYS_READ.exec(text);
    if (!verb || /[?？]$/.test(text)) continue;
    const rest = text.slice(verb.index + verb[0].length).replace(/\]\([^)\s]{1,300}\)/g, "]");
    const object = review && !review[0].endsWith(" ") ? "" : (rest.split(END_OF_OBJECT, 1)[0] ?? "").trim();
    if (NO_CODE.test(object.replace(NAME, "")) || isAboutOtherWork(review ? object : rest.replace(NAME, ""))) continue;
    const names = listNames(object === "it" ? prompt : object);
    const isOfCode = object === "it" ? names.length === 1 : names.length > 0 || NAMES_CODE.test(object);
    if (isOfCode || (review && object === "")) return { quote, object, names };
  }
  return undefined;
}

function listNames(text: string): string[] {
  return [...new Set(text.match(NAME))].map((name) => name.replace(/^@/, ""));
}
