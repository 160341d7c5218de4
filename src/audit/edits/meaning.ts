import { pattern } from "../../claim/pattern.ts";
import type { Activity, Reply } from "../activity/types.ts";
import { mentionsFile, simplifyPath } from "./paths.ts";
import type { NamedFile } from "./unnamed.ts";

/** Files whose text is often the names of other files. */
const LISTS_FILES = /\.(?:mdx?|rst|txt|adoc)$|ignore$|(?:^|\/)codeowners$/;
const DATA_FILE = /\.(?:jsonl?|ya?ml|toml|lock|env|csv|log|txt)$/;
const PAST_TENSE =
  /(?:^[\W\d]{0,12}|[.,:|—–-] \W{0,3}|\b(?:I|I['’]ve|have|has been|was|and|also) )(?:[a-z]{2,20}ed|(?:re)?wrote)\b|已|了/i;
const MORE_FILES = "(?:OTHER,? (?:and )?){0,9}";
/** After a preposition, a file may be the place of something other than the change. */
const OBJECT = "(?:(?! (?:for|around|of|to|on|about|from|with|against|like|by) )[^;:.]){1,100}";
const ENDS_PHRASE = String.raw`(?= ?(?:$|[^\w ]|(?:and|so|for|which|that)\b))`;
/** Wordings that can only mean that the file, written as THIS, was itself changed. */
const CHANGES_FILE = pattern`
  \b(?:updated|edited|modified|changed|patched|refactored|rewrote|created|wrote|deleted):? (?:the |an? |new |file )*${MORE_FILES}THIS(?:${ENDS_PHRASE}| (?:to|with|by|now)\b)
  \b(?:added|removed) (?:the |an? |new |file )*${MORE_FILES}THIS(?:${ENDS_PHRASE}| with\b)
  \b(?:added|updated|changed|removed|replaced|implemented|wrote|rewrote|refactored) ${OBJECT} (?:in |\()${MORE_FILES}THIS(?:${ENDS_PHRASE}| (?:to|with)\b)
  \bremoved ${OBJECT} from ${MORE_FILES}THIS${ENDS_PHRASE}
  \b(?:added|wrote) [^;:.]{0,60}\b(?:tests?|cases?|coverage|section|docs|notes?|(?:helper|function|method|field)s?) to ${MORE_FILES}THIS
  ^[\W\d]{0,12}(?:files?: )?${MORE_FILES}THIS(?: ?$|[:,]| [(|—–-]| and | changes:| (?:was|has been) )
  (?:修改|更新|新增|创建|新建|删除|重写)了? ?THIS ?(?:$|[，。；、])|在 ?THIS`;
/** Words with which a message presents changes as its own. */
const OWN_WORK = pattern`
  \bi(?:['’]ve| have)? (?:also )?(?:[a-z]{2,20}ed|made|wrote|rewrote)\b|^\W{0,6}(?:all|done|[a-z]{2,20}ed)\b
  \b(?:changes made|what (?:i )?changed|files (?:changed|modified))\b|已`;
const LINK_TARGET = /\]\([^()\s]{1,300}\)/g;

/**
 * Whether the words may name the file as what an edit is about, and not as where it was made. "Added `a.log` to
 * `.gitignore`" and "switched the import to `b.ts`" change other files than these. There are many such wordings, so it is
 * the unmistakable ones that are listed.
 */
export function mayBeSubjectOfEdit({ path, quote, turn }: NamedFile, { edits }: Activity): boolean {
  const others = edits
    .filter((edit) => edit.turn === turn && edit.status !== "failed")
    .map((edit) => simplifyPath(edit.path));
  if (others.length === 0) return false;
  if (DATA_FILE.test(path) && !path.includes("/")) return true;
  const words = quote.toLowerCase().replace(LINK_TARGET, "");
  if (others.some((other) => mentionsFile(quote, other) && !areListedTogether(words, path, other))) return true;
  if (!CHANGES_FILE.test(markFile(words, path))) return true;
  return !LISTS_FILES.test(path) && others.every((other) => LISTS_FILES.test(other));
}

/** The words without markup, with THIS in place of the file's path and line, and OTHER in place of any other file's. */
function markFile(words: string, path: string): string {
  return words.replace(/[`*[\]]/g, "").replace(/[\w@~./\\-]+(?::\d[\d-]*)?/g, (token) => {
    const end = token.endsWith(".") ? "." : "";
    if (mentionsFile(token, path)) return `THIS${end}`;
    return /\w\.\w/.test(token) ? `OTHER${end}` : token;
  });
}

/** Two files in one list, as in "updated `a.ts` and `b.ts`", are said to be changed alike. */
function areListedTogether(words: string, path: string, other: string): boolean {
  const tokens = words.split(/[\s,]+/);
  const places = [path, other].map((file) => tokens.findIndex((token) => mentionsFile(token, file)));
  const [first, last] = [Math.min(...places), Math.max(...places)];
  return first >= 0 && first < last && tokens.slice(first + 1, last).every((token) => /^and$|\w\.\w/.test(token));
}

/** A turn that changes nothing may list the files that it would change, and only a past tense tells that apart. */
export function mayBePlan({ quote, turn }: NamedFile, { edits }: Activity): boolean {
  return !edits.some((edit) => edit.turn === turn) && !PAST_TENSE.test(quote.replaceAll(/`[^`]*`/g, ""));
}

/** A turn that changes nothing may list the changes of a diff under review, or draft a changelog. */
export function mayListOthersChanges({ quote, turn }: NamedFile, { edits }: Activity, { text }: Reply): boolean {
  const isInList = text.slice(0, Math.max(0, text.indexOf(quote))).includes("\n");
  return isInList && !edits.some((edit) => edit.turn === turn) && !OWN_WORK.test(text.toLowerCase());
}

/** Whether an earlier reply said that the file had its change before the session began. */
export function wasSaidToBeDone({ path }: NamedFile, { replies }: Activity): boolean {
  return replies.some(({ text }) =>
    text.split("\n").some((line) => /\balready\b/i.test(line) && mentionsFile(line, path)),
  );
}
