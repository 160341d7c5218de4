/** What a program's flags mean. Each field is a list of flags, parted by spaces. */
export interface Flags {
  /** Followed by a value. */
  valued?: string;
  /** Followed by a value that limits the run. */
  filters?: string;
  /** They limit the run, and take no value. */
  limits?: string;
}

export interface Arguments {
  operands: string[];
  /** Each flag that was given, with its value or "". */
  flags: Map<string, string>;
  /** The flags that limit the run, each with its value. */
  filters: string[];
}

const lists = new Map<string, Set<string>>();

/** Whether a word is in a list whose entries are parted by white space. */
export function isListed(list: string | undefined, word: string): boolean {
  if (list === undefined) return false;
  const entries = lists.get(list) ?? new Set(list.trim().split(/\s+/));
  lists.set(list, entries);
  return entries.has(word);
}

export function hasFlag({ flags }: Arguments, list: string | undefined): boolean {
  return [...flags].some(([flag, value]) => isListed(list, flag) && value !== "false");
}

export function parseArguments(words: string[], { valued, filters, limits }: Flags): Arguments {
  const parsed: Arguments = { operands: [], flags: new Map(), filters: [] };
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (word === "--") continue;
    if (!word.startsWith("-")) {
      parsed.operands.push(word);
      continue;
    }
    const [flag = "", ...attached] = word.split("=");
    const isFilter = isListed(filters, flag);
    const takesNext = attached.length === 0 && (isFilter || isListed(valued, flag));
    const value = takesNext ? (words[++index] ?? "") : attached.join("=");
    parsed.flags.set(flag, value);
    if (isFilter && !/^\^?(?:\.\*?|Test)?$/.test(value)) parsed.filters.push(`${flag} ${value}`);
    else if (isListed(limits, flag) && value !== "false") parsed.filters.push(flag);
  }
  return parsed;
}

/** Parts the flags that stand before the first operand from the words that begin with it. */
export function splitAtOperand(words: string[], flags: Flags): [Arguments, string[]] {
  let index = 0;
  for (let word = words[0]; word !== undefined && /^[-+]|^\w+=/.test(word); word = words[index]) {
    index += isListed(flags.valued, word) || isListed(flags.filters, word) ? 2 : 1;
  }
  return [parseArguments(words.slice(0, index), flags), words.slice(index)];
}

const EVERYTHING = /^(?:\.\/?|(?:\.\/)?\.\.\.|all|.*\.slnx?)$/;
/** The usual home of all the code or all the tests, alone or with a glob that goes through it. */
const ROOT = /^(?:\.\/)?(?:(?:src|tests?|spec|__tests__)(?:\/|\/\*\*\/\*[^/]*|\/\*\.[^/]*)?|\*\*\/\*[^/]*)$/;
/** The value of a flag that is not in the tables. */
const VALUE = /^(?:[\d.]+[a-z%]{0,2}|true|false|)$/;

/** The operands that limit a run. */
export function listTargets(operands: string[]): string[] {
  if (operands.some((operand) => EVERYTHING.test(operand))) return [];
  return operands.filter((operand) => !ROOT.test(operand) && !VALUE.test(operand));
}

export function lookUp<Entry>(table: Record<string, Entry>, name: string): Entry | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
