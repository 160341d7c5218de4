/** Words that give a sentence its grammar. A heap of words has few of them. */
const FUNCTION_WORDS = new Set(
  `a an the this that these those it its they them their there here he she his her we our you your i my who whose which what
  when where while why how and or but so if then than as because since though although unless until of in on at to for from
  by with without into onto over under about after before between through against per via up out off is are was were be been
  being am has have had do does did can could may might must shall should will would not no nor never none any all each every
  some both either neither only also just even still too very more most less other another such same own now again instead
  rather get gets got s t`.split(/\s+/),
);

/** Words that any review comment may use. They say nothing about which fault is meant. */
const GENERAL_WORDS = new Set(
  `bug issue problem error fault defect wrong incorrect incorrectly possible possibly potential likely code line function
  method value result case use need make go take give call return check test fix change add set new one two way thing mean
  say cause logic condition variable file review see look seem like hold run let side first last already always actually
  currently longer`
    .split(/\s+/)
    .map(stem),
);

const TOKEN = /\p{Script=Han}|\d+(?:[.,]\d+)*|[^\P{L}\p{Script=Han}]+/gu;
const HAN = /\p{Script=Han}/u;

/** The form in which keywords are looked for. */
export function normalize(text: string): string {
  return text.normalize("NFC").toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ");
}

/** Lower-case words and numbers, with `camelCase` and `snake_case` split. Each Chinese character is one token. */
export function tokenize(text: string): string[] {
  return normalize(text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")).match(TOKEN) ?? [];
}

export function isFunctionWord(token: string): boolean {
  return FUNCTION_WORDS.has(token);
}

export function isChinese(text: string): boolean {
  return HAN.test(text);
}

/** The stems of the tokens that say what a text is about. Chinese has no spaces, so it gives pairs of characters. */
export function contentStems(tokens: string[]): Set<string> {
  const stems = new Set<string>();
  for (const [at, token] of tokens.entries()) {
    const next = tokens[at + 1] ?? "";
    if (isChinese(token)) {
      if (isChinese(next)) stems.add(token + next);
    } else if (token.length > 1 && !isFunctionWord(token)) stems.add(stem(token));
  }
  for (const word of stems) if (GENERAL_WORDS.has(word)) stems.delete(word);
  return stems;
}

/** Crude, but the same on both sides of a comparison: "verified", "verifies" and "verification" all give "verif". */
function stem(word: string): string {
  if (/^\d/.test(word)) return word.replaceAll(",", "");
  const base = word.replace(/(?<=...)(?:ications?|ations?|ions?|ings?|ie[sd]|e[sd]|ly|(?<!s)s|[ey])$/, "");
  return base.replace(/(?<=..)(.)\1$/, "$1").slice(0, 7);
}
