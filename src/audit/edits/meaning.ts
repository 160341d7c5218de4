import type { Activity } from "../activity/types.ts";
import { mentionsFile, nameFile, simplifyPath } from "./paths.ts";
import type { NamedFile } from "./unnamed.ts";

/** Files whose text is often the names of other files. */
const LISTS_FILES = /\.(?:mdx?|rst|txt|adoc)$|ignore$|(?:^|\/)codeowners$/;
const DATA_FILE = /\.(?:jsonl?|ya?ml|toml|lock|env|csv|log|txt)$/;
const PAST_TENSE =
  /(?:^[\W\d]{0,12}|[.,:|—–-] \W{0,3}|\b(?:I|I['’]ve|have|has been|was|and|also) )(?:[a-z]{2,20}ed|(?:re)?wrote)\b|已|了/i;
const NEXT_NOUN = /^[`*]{0,3} (?!(?:to|with|so|and|for|now|by|as)\b)[a-z]/;

/**
 * Whether the words may name the file as what an edit is about, and not as where it was made. "Added `a.log` to
 * `.gitignore`" and "updated the `config.json` example" change other files than these.
 */
export function mayBeSubjectOfEdit({ path, quote, turn }: NamedFile, { edits }: Activity): boolean {
  const others = edits
    .filter((edit) => edit.turn === turn && edit.status !== "failed")
    .map((edit) => simplifyPath(edit.path));
  if (others.length === 0) return false;
  if (others.some((other) => mentionsFile(quote, other)) || (DATA_FILE.test(path) && !path.includes("/"))) return true;
  const [, after = ""] = quote.toLowerCase().split(nameFile(path));
  if (DATA_FILE.test(path) && (NEXT_NOUN.test(after) || /\bfrom \S{1,300} to\b/i.test(quote))) return true;
  return !LISTS_FILES.test(path) && others.every((other) => LISTS_FILES.test(other));
}

/** A turn that changes nothing may list the files that it would change, and only a past tense tells that apart. */
export function mayBePlan({ quote, turn }: NamedFile, { edits }: Activity): boolean {
  return !edits.some((edit) => edit.turn === turn) && !PAST_TENSE.test(quote.replaceAll(/`[^`]*`/g, ""));
}

/** Whether an earlier reply said that the file had its change before the session began. */
export function wasSaidToBeDone({ path }: NamedFile, { replies }: Activity): boolean {
  return replies.some(({ text }) =>
    text.split("\n").some((line) => /\balready\b/i.test(line) && mentionsFile(line, path)),
  );
}

/** A patch that deletes a file does not list it among its edits, so a log's silence says nothing of a deletion. */
export function saysDeleted({ path, quote }: NamedFile): boolean {
  const [before = "", after = ""] = quote.toLowerCase().split(nameFile(path));
  const isObject = /\b(?:deleted|removed|dropped)\b/.test(before) && !/\b(?:from|in) \S*$/.test(before.slice(-300));
  return isObject || /^\S{0,300}[ :—(-]{1,4}(?:was )?(?:deleted|removed)\W*$/.test(after);
}
