import { either } from "../../claim/pattern.ts";
import { proseLines } from "../../claim/prose-lines.ts";

/** A user's request for a review. */
export interface ReviewRequest {
  text: string;
  /** The words that ask, from the verb on. */
  clause: string;
  /** Set when it is a change that is to be reviewed. `any` is "the changes". */
  change?: "branch" | "commit" | "uncommitted" | "any";
  /** It asks for the whole of something to be reviewed, with no focus or question that makes a part of it enough. */
  isPlain: boolean;
}

const MAX_TEXT = 20_000;
/** In a longer text, such as a plan or a pasted log, only the first and last sentences are the user's request. */
const SHORT_TEXT = 1500;
const HINT = /review|audit|examine|inspect|read|check|look|go (?:through|over)|find|审|審|检查|通读/i;
const NO_REQUEST = /^\s*(?:Implement the following plan|This session is being continued|<user_action>|<local-command)/;
const COMMAND =
  /^\s*(?:<command-message>[^<]{0,200}<\/command-message>\s*)?(?:<command-name>\/?|[/$])(?:[\w-]{1,40}:)?(?:(?:requesting-)?code-|security-|ultra-?|pr-)?review(?:er|-pr|-branch|-changes)?(?![\w/.-])/;
/** Any other command is a user's own, which may ask for anything. */
const BUILT_IN = /[/>](?:code-)?review$/;
const LEAD = either`
  ^\W{0,4}|[,;:] |\b(?:and|then|also|now|please|pls|just|first|so|ok|okay|let'?s|help me) 
  \b(?:can|could|would|will) (?:you|we) |\b(?:want|like|need) you to |\b(?:task|job) is to |\byou (?:should|must) `;
const OBJECT = either`
  (?= (?:the|this|that|these|those|my|our|your|all|every\w*|each|both|it|them|again|what|for|only|prs?|pull|merge|commits?|branch|changes|code|files|(?:un)?staged|uncommitted|current|latest|recent)\b)
  (?= [\w@.#"'\x60-]{0,80}[/.#\x60]\w)|(?= [\w/-]{1,40}(?:\s*$|,| (?:and|for) ))|(?=:\s*(?:$|,))`;
const VERB = either`
  (?:(?:code[- ]|re-?)?review|audit)${OBJECT}|^review$
  (?:do|run|perform|conduct|give me) (?:an?|another|one more) (?:[\w-]{1,20} ){0,3}(?:review|audit)\b(?! (?:agent|comment|memo))(?: (?:of|on))?
  (?:read(?: through)?|check|examine|inspect|(?:go|look) (?:through|over))(?= (?:all|every|each)\b(?: [\w.-]{1,20}){0,3} (?:files?|code|modules?)\b)
  (?:check|examine|inspect|read|look (?:at|through|over)|go (?:through|over))(?= [^,;]{1,80} for (?:\w+ )?(?:bugs|defects|vulnerabilities)\b)
  (?:find|look for) (?:\w+ ){0,2}(?:bugs|defects|vulnerabilities) in\b`;
const ASKS = new RegExp(String.raw`${LEAD}(?:(?:\w{1,20}ly|please|now|also|just) ){0,2}(${VERB})`, "i");
const ASKS_IN_CHINESE =
  /(?:^|[，；]|请你?|帮我|帮忙|麻烦你?|然后|再|先|对.{1,80}(?:进行|做)(?:一[次下个])?)(?:仔细|认真|全面|完整|逐[个一行]|代码|安全|地){0,3} ?(审查|审阅|评审|审计|审核|審查|通读|review(?=.{0,2}\p{Script=Han})|检查(?=.{0,40}(?:所有|全部|每个)的?(?:文件|代码)))/iu;
/** Someone else is to do it, or it is not to be done now. */
const NOT_ASKED =
  /\b(?:i(?:'ll| will| can| want to| need to|'d like to| am going to|'m going to)|let me|for me to|so (?:that )?(?:i|we|they)|(?:we|they|it|he|she)(?:'ll| will| would)|don't|do not|no need to)\b(?!.*\byou\b)|我(?:会|来|自己|稍后|之后|再|先)|不用|不要|无需/i;
const NO_CODE =
  /^(?: [\w'#/-]{1,30}){0,4}? (?:comments?|threads?|feedback|findings?|suggestions?|plans?|issues?|proposals?|description|logs?|output|results?|options|approach|conversation)\b(?![./]\w)|^.{0,8}(?:意见|评论|反馈|计划|方案)/i;
const CHANGES = [
  ["commit", /(?<!since |base )\bcommit `?[\da-f]{7,40}\b/i],
  ["uncommitted", /\b(?:(?:un)?staged|uncommitted|work(?:ing[- ]?|)(?:tree|copy))\b|未提交|暂存/i],
  ["branch", /\b(?:branch|prs?|mr|(?:pull|merge) request|since|commits)\b|\/pull\/\d|分支|合并请求/i],
  ["commit", /\bcommit\b|提交/i],
  ["any", /\b(?:diff|patch|changes?|changeset|(?:changed|modified) files)\b|改动|修改|变更/i],
] as const;
const NARROWS =
  /\b(?:focus\w*|especially|particular(?:ly)?|specifically|mostly|mainly|concentrat\w+|quick(?:ly)?|brief(?:ly)?|skim|high[- ]level|overview|architecture|structure)\b|重点|尤其|特别|大致|快速|简单/i;
const ASKS_QUESTION =
  /\b(?:if|whether|that (?:they|there|it|no\w*|we|would)|about|regarding|to (?:see|understand|learn|get)|in relation|make sure|so (?:that|you)|(?:and|then) (?:add|implement|create|update|write (?!to|your|a report)|explain|suggest))\b|是否/i;
/** "The FAQ changes" and "the tests in this branch" are only a part of a change. */
const WHOLE_CHANGE =
  /^(?: (?:the|this|these|my|our|all|of|current|latest|last|recent|local|code|whole|entire|full|git|following|state|staged|unstaged|uncommitted|worktree))* (?:changes?|changed files|diff|patch|branch|pr|pull request|merge request|commit|https?:)|^[^a-z]*$|^.{0,6}\p{Script=Han}/iu;

/** Nothing unless the text tells the agent to review code. */
export function readReviewRequest(message: string): ReviewRequest | undefined {
  const text = (message.split("## My request for Codex:").at(-1) ?? "").slice(0, MAX_TEXT);
  if (!HINT.test(text) || NO_REQUEST.test(text)) return undefined;
  const command = COMMAND.exec(text)?.[0];
  if (command) return readCommand(command, text.slice(command.length));
  for (const sentence of listRequestSentences(text)) {
    const match = ASKS.exec(sentence) ?? ASKS_IN_CHINESE.exec(sentence);
    if (!match) continue;
    const end = match.index + match[0].length;
    const object = sentence.slice(end);
    if (NOT_ASKED.test(sentence.slice(0, end)) || NO_CODE.test(object)) continue;
    const clause = /^对|进行/.test(match[0]) ? `review ${sentence}` : `review${object}`;
    const change = findChange(clause);
    const isPlain = !NARROWS.test(text) && !ASKS_QUESTION.test(object) && (!change || WHOLE_CHANGE.test(object));
    return { text, clause, change, isPlain };
  }
  return undefined;
}

/** A review command is about a change, unless it is given a path. */
function readCommand(command: string, rest: string): ReviewRequest {
  const args = rest.replace(/<\/?command-[a-z]+>/g, " ").trim();
  const clause = `review ${args}`;
  const isPath = /^@?[\w.-]*[/.][\w./*-]*$/.test(args);
  const change = isPath ? undefined : /^#?\d+$/.test(args) ? "branch" : (findChange(clause) ?? "any");
  const isWhole = !/\s/.test(args) || (WHOLE_CHANGE.test(` ${args}`) && !NARROWS.test(args));
  const isPlain = isWhole && BUILT_IN.test(command);
  return { text: clause, clause, change, isPlain };
}

/** The kind of change that a clause speaks of. What follows "for" or "and" is another matter. */
export function findChange(clause: string): ReviewRequest["change"] {
  const [object = ""] = clause
    .replace(/\S*\w\.[a-z]{1,4}\b(?!\/)/g, "")
    .split(/ (?:for(?! th(?:is|e) (?:branch|pr)\b)|and|if|that|focusing) /);
  return CHANGES.find(([, pattern]) => pattern.test(object))?.[0];
}

/** A list that follows a colon belongs to the sentence before it. */
export function splitRequest(text: string): string[] {
  return text.replace(/\n{1,2}[ \t]{0,8}[-*] /g, ", ").split(/[.!?](?=\s|$)|[\n。！？]/);
}

function listRequestSentences(text: string): string[] {
  const isShort = text.length <= SHORT_TEXT;
  const isOwn = (line: string): boolean => !(isShort ? /^\s*[#>|]/ : /^\s*(?:[#>|*-]|\d+[.)])/).test(line);
  const prose = proseLines(text).filter(isOwn).join("\n").replaceAll("’", "'");
  const sentences = splitRequest(prose).flatMap((sentence) => sentence.trim().slice(0, 1000) || []);
  return isShort ? sentences : [...sentences.slice(0, 4), ...sentences.slice(4).slice(-2)];
}
