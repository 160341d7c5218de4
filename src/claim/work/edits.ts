import { either, pattern } from "../pattern.ts";
import { isByAgent } from "./actions.ts";
import { listNames } from "./names.ts";
import { isAsserted } from "./stance.ts";
import type { Statement } from "./statements.ts";
import type { FoundClaim } from "./types.ts";

const VERB = either`
  updated|added|changed|modified|edited|created|fixed|removed|deleted|wrote|rewrote|refactored|replaced|renamed|moved|patched
  implemented|extended|adjusted|corrected|simplified|extracted|documented|bumped|tightened|reworked|expanded|switched|dropped`;
const FILES = String.raw`(FILE\d+(?:(?: \([^()]*\))?(?:,? and |, | \+ | & )FILE\d+)*)(?!\d|'s)`;
/** A word after which a file is no longer the place of the change, as in "added a test that reads from x.json". */
const TURN = either`
  that|which|who|so|to|when|where|because|like|as|than|but|if|from|in|by|instead|is|are|was|were|not|same|used|defined|found
  references?|links?|calls?|pointers?|paths?|issues?|comments on|(?!(?:miss|exist|handl|logg|word|pars|fail|str|warn|sett|remain|test))[a-z]+ing`;
const PLACE = new RegExp(
  `^(?::? (?:(?:the|a|an|new|both|file|files) )*|(?: (?!${TURN} )(?!FILE)[^\\s:;—]+){0,9} (?:in|to|into|from|across|at) (?:the |both )?)${FILES}`,
);
const ITEM = new RegExp(`^(?:✓ )?${FILES}`);
const SAID_OF_FILE = new RegExp(
  `^(?: \\([^()]*\\))?(?:(?::| —) (?:also )?${VERB}\\b| (?:was|were|has been|have been|is now) ${VERB}\\b(?! by| in HASH)| \\((?:new|new file|modified|updated)\\)| ${VERB}(?:\\.?$| (?:to|with) ))`,
);
const PASSIVE = new RegExp(`^(?:[\\w-]+ ){1,3}(?:is|are|was|were) (?:now |also )?(?:updated|added|fixed) in ${FILES}`);
const CHANGED_FILES = pattern`
  ^(?:\d+ |the |key |main )?(?:files? (?:i )?${VERB}(?:(?: and |/| or )${VERB})?|${VERB} files?|new files?|files touched)(?: \(\d+\))?$
  ^(?:i |i've )?(?:also )?(?:updated|changed|modified|edited|created)$|^changes(?: made)?$|^what (?:i )?changed$
  ^(?:修改|改动|变更|新增)的?文件$`;
const OTHERS_WORK = pattern`
  \b(?:this|the|that|their|your) (?:pr|pull request|commit|branch|diff|patch) (?:does|adds|changes|makes|contains|includes|touches)\b
  \b(?:on main|upstream|history|(?:previous|earlier|prior|last) session|uncommitted|unstaged|you|your)\b`;
const VERBS = new RegExp(`\\b${VERB}\\b`, "g");

/** The files that a statement says the agent changed. */
export function readEditClaims({ text, names, intro }: Statement): FoundClaim[] {
  if (!text.includes("FILE") || OTHERS_WORK.test(intro)) return [];
  const places = [...text.matchAll(VERBS)].map(({ 0: verb, index }) => {
    const [before, after] = [text.slice(0, index), text.slice(index + verb.length)];
    const place = PLACE.exec(after);
    const isOwn = place && isByAgent(before) && isAsserted(before, "") && !/\?$|\b(?:by you|in HASH)/.test(after);
    return isOwn ? place[1] : "";
  });
  const item = ITEM.exec(text);
  if (item) {
    const rest = text.slice(item[0].length);
    const isInList =
      CHANGED_FILES.test(intro) && !/\b(?:unchanged|no changes?|not (?:changed|modified)|untouched)\b/.test(rest);
    if (isInList || SAID_OF_FILE.test(rest)) places.push(item[1]);
  }
  places.push(PASSIVE.exec(text)?.[1]);
  const files = listNames(places.join(" ").replace(/\([^()]*\)/g, ""), names, "FILE");
  return files.length > 0 ? [{ kind: "edit", extent: "unstated", names: files }] : [];
}
