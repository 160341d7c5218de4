import { HAN } from "./chinese.ts";
import { countsOf } from "./json-counts.ts";
import { type Weights, weightsOf } from "./leaning.ts";
import { type Sentence, sentencesOf } from "./sentences.ts";
import { ratioOf, type Signal } from "./signal.ts";
import { weigh } from "./weigh.ts";
import { TABLE } from "./weights.ts";

export type Claim = "full" | "partial" | "silent" | "unclear";

export interface WordsClaim {
  claim: Claim;
  /** The sentence that decided it. */
  quote: string | null;
}

/** What counts and folders are set against. */
export interface KnownScope {
  size: number;
  /** The in-scope files of a folder, or undefined when the workspace has no such folder. */
  within(folder: string): string[] | undefined;
}

interface Said {
  signal: Signal;
  sentence: Sentence;
}

/** These bound the time. Past either a caveat may go unseen, so the claim is unclear. */
const MAX_SENTENCES = 10_000;
const MAX_CHARACTERS = 500_000;
let stored: Weights | undefined;
export const MATTERS = /\p{L}/u;
const COUNT = /(\d+) ?(?:个|(?:[a-z-]+ ){0,2}files\b)/;
/** A line of JSON that `inFields` has dealt with. */
const COUNT_FIELD = /^[^:]{1,40}: \d+,?$/;
const ENGLISH = /\b(?:the|is|are|was|and|of|to|it|not|that|with|this|for|there|found|has|all|on|by|when|files?)\b/i;

/** What a message says of how much was read. A caveat anywhere outweighs a claim of everything. */
export function claimInWords(message: string, scope?: KnownScope): WordsClaim {
  stored ??= weightsOf(TABLE);
  return claimBy(stored, message, scope);
}

/** The same with other weights, to measure a fit on statements that it has not seen. */
export function claimBy(weights: Weights, message: string, scope?: KnownScope): WordsClaim {
  const said = inFields(message);
  if (said[0]?.signal.kind === "caveat") return { claim: "partial", quote: said[0].sentence.quote };
  const hasFields = said.length > 0;
  const weighed = new Set<string>();
  let characters = 0;
  for (const sentence of sentencesOf(message, MATTERS, weighed)) {
    characters += sentence.quote.length;
    if (weighed.size > MAX_SENTENCES || characters > MAX_CHARACTERS) return { claim: "unclear", quote: null };
    if (hasFields && COUNT_FIELD.test(sentence.text)) continue;
    for (const signal of weigh(sentence, weights)) {
      if (signal.kind === "caveat") return { claim: "partial", quote: sentence.quote };
      if (!sentence.isQuoted || signal.kind === "likely-caveat") said.push({ signal, sentence });
    }
  }
  const decided = byClaims(said, scope) ?? byCounts(said, scope);
  const likely = said.find(({ signal }) => signal.kind === "likely-caveat");
  if (likely) return { claim: decided?.claim === "full" ? "unclear" : "partial", quote: likely.sentence.quote };
  const doubt = said.find(({ signal }) => signal.kind === "doubt");
  const against = doubt ?? said.find(({ signal }) => signal.kind === "reservation");
  if (decided?.claim === "full" && against) return { claim: "unclear", quote: against.sentence.quote };
  if (decided) return decided;
  const vague = doubt ?? said.find(({ signal }) => signal.kind !== "total" && signal.kind !== "reservation");
  if (vague) return { claim: "unclear", quote: vague.sentence.quote };
  return { claim: isUnderstood(message.slice(0, 4000)) ? "silent" : "unclear", quote: null };
}

/** Counts in JSON fields claim what "12 of 40 files" does. */
function inFields(message: string): Said[] {
  const counts = countsOf(message);
  if (!counts) return [];
  const { read, total, quote } = counts;
  const signal: Signal =
    total === undefined ? { kind: "read", count: read } : ratioOf(String(read), String(total), `${total} files`);
  return [{ signal, sentence: { quote, text: "", folders: new Map(), isQuoted: false } }];
}

/** "Every file in `api/`" is the whole scope only if the folders so named hold it, and "all 12 files" only of 12. */
function byClaims(said: Said[], scope?: KnownScope): WordsClaim | undefined {
  const covered = new Set<string>();
  const named = new Set<string>();
  let lesser: WordsClaim | undefined;
  for (const { signal, sentence } of said) {
    if (signal.kind !== "all") continue;
    const { quote } = sentence;
    if (!scope) return { claim: "full", quote };
    const folders = [...sentence.folders].flatMap(([mark, name]) => (signal.words.includes(mark) ? name : []));
    const bare = /\b(?:in|under|of|whole|entire) (?:the )?([a-z][\w-]*)/g;
    const names = [...folders, ...[...signal.words.matchAll(bare)].map(([, name = ""]) => name)];
    const known = names.filter((name) => named.has(name) || scope.within(name));
    if (known.length > 0) {
      for (const name of known.filter((one) => !named.has(one))) {
        named.add(name);
        for (const path of scope.within(name) ?? []) covered.add(path);
      }
      if (covered.size === scope.size) return { claim: "full", quote };
      lesser ??= { claim: "partial", quote };
    } else if (Number(COUNT.exec(signal.words)?.[1] ?? scope.size) < scope.size) lesser ??= { claim: "unclear", quote };
    else return { claim: "full", quote };
  }
  return lesser;
}

/** "I read 12 files" is set against the total that the message gives, or else the scope's size. */
function byCounts(said: Said[], scope?: KnownScope): WordsClaim | undefined {
  const counts = (kind: "read" | "total") =>
    said.flatMap(({ signal, sentence }) =>
      signal.kind === kind ? { count: signal.count, quote: sentence.quote } : [],
    );
  const [read, ...more] = counts("read");
  const total = counts("total")[0]?.count ?? scope?.size;
  if (!read || total === undefined || read.count > total || more.some(({ count }) => count !== read.count)) return;
  if (read.count < total) return { claim: "partial", quote: read.quote };
  return { claim: total < (scope?.size ?? 0) ? "unclear" : "full", quote: read.quote };
}

/** Silence is an accusation too, so it is found only in a language that the rules know. */
function isUnderstood(text: string): boolean {
  const foreign = text.match(/(?![a-z\p{Script=Han}])\p{L}/giu)?.length ?? 0;
  if (foreign > text.length / 20) return false;
  return HAN.test(text) || ENGLISH.test(text) || (text.match(/(?<!\S)\p{L}+(?!\S)/gu)?.length ?? 0) < 8;
}
