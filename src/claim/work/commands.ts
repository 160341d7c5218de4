import { either } from "../pattern.ts";
import { listNames } from "./names.ts";
import { isAsserted } from "./stance.ts";
import type { Statement } from "./statements.ts";
import { describeCommand, type Subject } from "./subjects.ts";

// Commands that are given as proof with no word on how they ended, as under "Verification:".

const PROOF = either`
  (?:\w+ )?(?:verification|validation|testing|tests?|checks?)(?: (?:i )?(?:run|ran|done|performed|completed?|passed|passing|results?|locally|status))*
  (?:i |i've |i have )?(?:also )?(?:re-?)?(?:verified|validated|tested|checked)(?: (?:it|this|that|everything|locally|the \w+))*
  (?:(?:all|these|both|everything|the following) )*(?:checks )?(?:pass(?:ed|es|ing)?|green)(?: locally)?
  what i verified|验证(?:结果|通过)?|已验证`;
const RAN = "(?:what |commands )?(?:i |i've )?(?:also |then )?(?:re-?)?ran|commands run";
const LEAD = `(?:^|, | and )(?:${PROOF}|(?<ran>${RAN}))(?: (?:with|via|using|by running))?`;
const COMMANDS = String.raw`(?:(?:,? and |, |; | \+ |, plus )?(?:targeted |focused |full )?(?:CMD|CODE)\d+(?: \([^()]*\))?)+`;
const PLACE = String.raw`(?: (?:in|from|on|for|after|locally)\b[^,;:]*)?\.?$`;
const INTRO = new RegExp(`${LEAD}$`);
const LINE = new RegExp(`${LEAD}:? (?:(?:i )?ran )?(?<commands>${COMMANDS})${PLACE}`);
const ITEM = new RegExp(`^(?:(?:i )?ran |\\$ )?(?<commands>${COMMANDS})${PLACE}`);

export function readCommandClaims({ text, names, intros: [intro = ""] }: Statement): Subject[] {
  if (!text.includes("CMD") || /fail|error|\bnot\b|n't|block|timed|skip|✗/.test(text)) return [];
  const line = LINE.exec(text);
  const lead = line ?? INTRO.exec(intro);
  const commands = (line ?? ITEM.exec(text))?.groups?.commands;
  if (!lead || !commands || !isAsserted(lead.input.slice(0, lead.index), "")) return [];
  const subjects = listNames(commands, names, "CMD").flatMap(describeCommand);
  // A code block under "Testing" may as well tell the user what to run.
  const isImplied = lead.groups?.ran || (text.startsWith("$") && !/ed\b/.test(intro));
  return isImplied ? subjects.map((subject) => ({ ...subject, isImplied: true })) : subjects;
}
