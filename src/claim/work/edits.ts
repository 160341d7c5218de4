import { either, pattern } from "../pattern.ts";
import { isByAgent } from "./actions.ts";
import { listNames } from "./names.ts";
import { isAsserted } from "./stance.ts";
import type { Statement } from "./statements.ts";
import type { FoundClaim } from "./types.ts";

// Claims that the agent changed a named file: "Added a test to FILE", or an item whose title is the file.

export const EDIT_VERB = either`
  updated|added|changed|modified|edited|created|fixed|removed|deleted|wrote|rewrote|refactored|replaced|renamed|moved|patched
  implemented|extended|adjusted|corrected|simplified|extracted|documented|bumped|tightened|reworked|expanded|switched|dropped
  clarified|wired|introduced|inlined|consolidated|reverted|restored|converted|registered|hardened|cleaned up|appended|tweaked
  reformatted|regenerated|improved|migrated|reorganized|rewired|reworded|revised|refreshed|exported|exposed|guarded|trimmed`;
const FILES = String.raw`(FILE\d+(?:(?: \([^()]*\))?(?:,? and |, | [+&/] )FILE\d+)*)(?!\d|'s)`;
/** A word after which a file is no longer the place of the change, as in "added a test that reads from x.json". */
const TURN = either`
  that|which|who|so|to|when|where|because|like|as|than|but|if|from|in|by|instead|is|are|was|were|not|same|used|defined|found
  references?|links?|pointers?|issues?|noted|already|per|described|listed|specified|outlined|mentioned|reported|requested|shown
  flagged|identified|raised|declared|proposed|(?<!^ |\b(?:the|an?) )(?!(?:miss|exist|handl|logg|word|pars|fail|str|warn|sett|remain|test|debugg))[a-z]+ing`;
const OBJECT = String.raw`(?: (?!${TURN} )(?!FILE)[^\s:;—(]+| \([^()F]*\)){0,12}`;
/** After a verb: the file as its object, or as the place of its object. */
const PLACES = [
  `^:? (?:(?:the|a|an|new|both|file|files) )*${FILES}(?!(?:,? and|,)? FILE| (?:to (?:the )?(?:FILE|CODE)|format|example|support|handling|hooks|parsing|loading|calls))`,
  `^${OBJECT} from (FILE\\d+ (?:in)?to FILE\\d+)`,
  `^${OBJECT}(?: to (?:CODE\\d+|the${OBJECT}))? (?:in|to|into|from|across|at|inside) (?:the (?:(?:top|end|bottom) of )?|both )?${FILES}(?:,? and (?:an?|the)${OBJECT} in ${FILES})?`,
  String.raw`^ FILE\d+ to ${FILES}`,
  String.raw`^${OBJECT} \(${FILES}\)`,
].map((place) => new RegExp(place));
const VERBS = new RegExp(`\\b${EDIT_VERB}\\b`, "g");
/** Whole phrases that give the place of a change. */
const PHRASES = [
  `^(?:[\\w-]+ ){1,3}(?<!\\b(?:be|not|gets?) )(?:updated in|(?<=\\b(?:plan|doc|report|spec|summary)\\b.*)(?:written|saved) to) ${FILES}(?:[.,:]|$)`,
  `(?:^|summary of (?:the )?|\\bi made (?:\\w+ )?)(?:changes?|fixes|edits?) (?:i made |made )?(?:to|in) ${FILES}(?::|\\.?$)`,
  `^in ${FILES},? i (?:also )?${EDIT_VERB}\\b`,
  `^(?:here's )?what (?:i )?changed in ${FILES}`,
  `^${FILES} (?:(?:was|were|has been|have been|is now) ${EDIT_VERB}\\b(?! by| in HASH)|${EDIT_VERB}(?:\\.?$| (?:to|with) ))`,
  `^(?:updated|changed|modified|edited|touched) files?: ${FILES}|^files? (?:changed|modified|updated|touched): ${FILES}`,
].map((phrase) => new RegExp(phrase));
/** These are also said of someone else's change. */
const HINT = new RegExp(either`
  ^(?:the )?(?:\w+ ){0,2}(?:fix|changes?|patch|implementation) (?:is|are|was|lives?) (?:all |entirely |mostly )?in ${FILES}
  ^new file:? ${FILES}
  ^${FILES}(?::| —)? (?:now|no longer) [a-z]+s\b|^[^\s:]+${OBJECT} (?:in|at) ${FILES} (?:now|no longer) [a-z]+s\b
  ^[^\s:]+${OBJECT} (?:is|are) now (?:\w+ed )?in ${FILES}`);
const TITLE = new RegExp(`^(?:✓ |files?: |new |in |\\d+: )?${FILES}(?: \\([^()]*\\))?(?:$|:| [—→]| changes:)`);
const TITLE_ASIDE = new RegExp(`^[^:—()]{1,60} (?:\\((?:both )?|(?:on|in) )${FILES}\\)?(?:$|:| —)`);
const STARTS_WITH_CHANGE = new RegExp(`^(?:\x60[^\x60]+\x60:?)?\\W*(?:also )?${EDIT_VERB}\\b(?! in HASH)`);
const NOUN_IN_FILE = new RegExp(`^[^\\s:]+${OBJECT} in ${FILES}`);
const MARKED_AS_CHANGED = /^FILE\d+ \((?:new|modified|updated)\b/;
const CHANGED_FILES = pattern`
  ^(?:\d+ |the |key |main )?(?:files? (?:i )?${EDIT_VERB}(?:(?: and |/| or )${EDIT_VERB})?|${EDIT_VERB} files?|new files?|files touched)(?: \(.*\))?$
  ^(?:i |i've )?(?:also )?(?:updated|changed|modified|edited|created|added)$`;
const CHANGES = pattern`
  (?:^|\bsummary of |^here(?:'s| are) )(?:(?:the|all|key|main|code|final|additional) )*(?:changes|fixes)(?: made| applied)?$
  ^(?:i |i've )?(?:also )?${EDIT_VERB} (?:\w+ ){0,3}(?:files|scripts|docs|modules|comments)$
  \bwhat (?:\w+ ){0,3}(?:changed|added|implemented|removed|modified|fixed|did|done)$|^new (?:test )?files? (?:created|added)$`;
const ORDER = /^FILE\d+(?::| —) (?:add|update|create|register|remove|change|implement|modify) /;
const UNCHANGED = /\b(?:unchanged|no changes?|not (?:changed|modified)|untouched|already|as[- ]is|should|needs?)\b/;
export const OTHERS_WORK = pattern`
  \b(?:this|the|that|their) (?:pr|pull request|commit|branch|diff|patch) (?:does|did|adds|changes|makes|contains|includes|touches|introduced)\b
  \b(?:recent|latest|incoming|their|other|new upstream) commits\b|\bby @|^(?:commit )?\x60?[\da-f]{7,40}\b|\b(?:pulled|came) in\b
  ^(?:pr|code|branch) review(?:$| (?!comments|feedback|fix))|^review of\b|^(?:root cause|cause|background)$
  \b(?:on main|upstream|history|(?:previous|earlier|prior|last) session|uncommitted|unstaged|you|your)\b`;

interface Title {
  files: string;
  isImplied?: true;
}

/** Whether a statement tells of a change in the past tense. One that only lists a file may be part of a plan. */
export function tellsOfPastChange({ text, intros: [intro = ""], detail }: Statement): boolean {
  return `${intro} ${text} ${detail}`.search(VERBS) >= 0 || /已|了/.test(text);
}

export function readEditClaims(statement: Statement): FoundClaim[] {
  const { text, names, intros, sections } = statement;
  if (!text.includes("FILE") || [...intros, ...sections].some((label) => OTHERS_WORK.test(label))) return [];
  if (/\?$|\bby you\b|\b(?:previous|earlier|prior) session\b/.test(text)) return [];
  const title = readTitle(statement);
  const places = [...findVerbPlaces(text), ...PHRASES.flatMap((phrase) => phrase.exec(text)?.slice(1) ?? [])];
  const files = listNames([...places, title?.files].join(" ").replace(/\([^()]*\)/g, ""), names, "FILE");
  const implied = places.length === 0 && title?.isImplied && { isImplied: title.isImplied };
  return files.length > 0 ? [{ kind: "edit", extent: "unstated", names: files, ...implied }] : [];
}

function findVerbPlaces(text: string): string[] {
  return [...text.matchAll(VERBS)].flatMap(({ 0: verb, index }) => {
    const [before, after] = [text.slice(0, index), text.slice(index + verb.length)];
    // An item that starts with a file is about that file, and the others that it names are what it refers to.
    if (TITLE.test(before) || !isByAgent(before) || !isAsserted(before, "")) return [];
    if (/ from FILE\d+ to /.test(after) && !/^(?:moved|extracted)/.test(verb)) return [];
    return (
      PLACES.map((place) => place.exec(after))
        .find(Boolean)
        ?.slice(1) ?? []
    );
  });
}

/** The files that a statement is about, if it is in a list of changes, or what it goes on to say is a change. */
function readTitle({ text, intros, sections, isItem, detail }: Statement): Title | undefined {
  // Under a heading, prose between the titles does not end the list.
  const labels = intros.length > 0 ? intros.slice(0, 1) : sections.slice(-2);
  const isInList = isItem || intros.length > 0;
  const [title, files] = TITLE.exec(text) ?? TITLE_ASIDE.exec(text) ?? [];
  if (title && files && isInList) {
    const rest = text.slice(title.length);
    if (/\b(?:unchanged|untouched)\.?$/.test(rest)) return undefined;
    if (STARTS_WITH_CHANGE.test(/\w/.test(rest) ? rest : detail) || MARKED_AS_CHANGED.test(text)) return { files };
    if (CHANGED_FILES.test(intros[0] ?? "") && !UNCHANGED.test(text)) return { files };
  }
  // A bare "Changes" also heads a plan, or the summary of a pull request under review.
  const isOrder = ORDER.test(text) && !labels.some((label) => /made|applied|changed/.test(label));
  const listed =
    isInList && !isOrder && labels.some((label) => CHANGES.test(label)) && !UNCHANGED.test(text)
      ? (files ?? NOUN_IN_FILE.exec(text)?.[1])
      : undefined;
  const hinted = HINT.exec(text)?.slice(1).join(" ") ?? listed;
  return hinted ? { files: hinted, isImplied: true } : undefined;
}
