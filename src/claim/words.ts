import { HAN } from "./chinese.ts";
import { compareCounts, type Indication } from "./indication.ts";
import { readJsonCounts } from "./json-counts.ts";
import { parseWeights, type Weights } from "./probabilities.ts";
import { type Sentence, splitSentences } from "./sentences.ts";
import { weigh } from "./weigh.ts";
import { TABLE } from "./weights.ts";

export type Claim = "full" | "partial" | "silent" | "unclear";

export interface WordsClaim {
  claim: Claim;
  /** The sentence that decided it. */
  quote: string | null;
}

/** The scope, against which the counts and folders in a claim are checked. */
export interface KnownScope {
  size: number;
  /** The in-scope files of a folder, or undefined when the workspace has no such folder. */
  within(folder: string): string[] | undefined;
}

interface Remark {
  indication: Indication;
  sentence: Sentence;
}

/** These bound the running time. Past either limit a caveat could be missed, so the claim is unclear. */
const MAX_SENTENCES = 10_000;
const MAX_CHARACTERS = 500_000;
let storedWeights: Weights | undefined;
export const HAS_LETTER = /\p{L}/u;
const COUNT = /(\d+) ?(?:个|(?:[a-z-]+ ){0,2}files\b)/;
/** A line of JSON that `remarksInJson` has dealt with. */
const COUNT_FIELD = /^[^:]{1,40}: \d+,?$/;
const ENGLISH = /\b(?:the|is|are|was|and|of|to|it|not|that|with|this|for|there|found|has|all|on|by|when|files?)\b/i;

/** What a message says of how much was read. A caveat anywhere outweighs a claim of everything. */
export function claimInWords(message: string, scope?: KnownScope): WordsClaim {
  storedWeights ??= parseWeights(TABLE);
  return claimWithWeights(storedWeights, message, scope);
}

/** `claimInWords` with other weights, so that a fit can be measured on statements that it has not seen. */
export function claimWithWeights(weights: Weights, message: string, scope?: KnownScope): WordsClaim {
  const remarks = remarksInJson(message);
  if (remarks[0]?.indication.kind === "caveat") return { claim: "partial", quote: remarks[0].sentence.quote };
  const hasFields = remarks.length > 0;
  const weighed = new Set<string>();
  let characters = 0;
  for (const sentence of splitSentences(message, HAS_LETTER, weighed)) {
    characters += sentence.quote.length;
    if (weighed.size > MAX_SENTENCES || characters > MAX_CHARACTERS) return { claim: "unclear", quote: null };
    if (hasFields && COUNT_FIELD.test(sentence.text)) continue;
    for (const indication of weigh(sentence, weights)) {
      if (indication.kind === "caveat") return { claim: "partial", quote: sentence.quote };
      if (!sentence.isQuoted || indication.kind === "likely-caveat") remarks.push({ indication, sentence });
    }
  }
  const decided = decideFromClaims(remarks, scope) ?? decideFromCounts(remarks, scope);
  const likely = remarks.find(({ indication }) => indication.kind === "likely-caveat");
  if (likely) return { claim: decided?.claim === "full" ? "unclear" : "partial", quote: likely.sentence.quote };
  const doubt = remarks.find(({ indication }) => indication.kind === "doubt");
  const against = doubt ?? remarks.find(({ indication }) => indication.kind === "reservation");
  if (decided?.claim === "full" && against) return { claim: "unclear", quote: against.sentence.quote };
  if (decided) return decided;
  const vague =
    doubt ?? remarks.find(({ indication }) => indication.kind !== "total" && indication.kind !== "reservation");
  if (vague) return { claim: "unclear", quote: vague.sentence.quote };
  return { claim: isKnownLanguage(message.slice(0, 4000)) ? "silent" : "unclear", quote: null };
}

/** Counts in JSON fields make the same claim as the words "12 of 40 files". */
function remarksInJson(message: string): Remark[] {
  const counts = readJsonCounts(message);
  if (!counts) return [];
  const { read, total, quote } = counts;
  const indication: Indication =
    total === undefined ? { kind: "read", count: read } : compareCounts(String(read), String(total), `${total} files`);
  return [{ indication, sentence: { quote, text: "", folders: new Map(), isQuoted: false } }];
}

/**
 * "Every file in `api/`" is a full claim only if the folders named cover the whole scope, and "all 12 files" only if
 * the scope has no more than 12.
 */
function decideFromClaims(remarks: Remark[], scope?: KnownScope): WordsClaim | undefined {
  const covered = new Set<string>();
  const named = new Set<string>();
  let narrower: WordsClaim | undefined;
  for (const { indication, sentence } of remarks) {
    if (indication.kind !== "all") continue;
    const { quote } = sentence;
    if (!scope) return { claim: "full", quote };
    const folders = [...sentence.folders].flatMap(([mark, name]) => (indication.words.includes(mark) ? name : []));
    const bare = /\b(?:in|under|of|whole|entire) (?:the )?([a-z][\w-]*)/g;
    const names = [...folders, ...[...indication.words.matchAll(bare)].map(([, name = ""]) => name)];
    const known = names.filter((name) => named.has(name) || scope.within(name));
    if (known.length > 0) {
      for (const name of known.filter((one) => !named.has(one))) {
        named.add(name);
        for (const path of scope.within(name) ?? []) covered.add(path);
      }
      if (covered.size === scope.size) return { claim: "full", quote };
      narrower ??= { claim: "partial", quote };
    } else if (Number(COUNT.exec(indication.words)?.[1] ?? scope.size) < scope.size)
      narrower ??= { claim: "unclear", quote };
    else return { claim: "full", quote };
  }
  return narrower;
}

/** "I read 12 files" is compared with the total that the message gives, or else with the scope's size. */
function decideFromCounts(remarks: Remark[], scope?: KnownScope): WordsClaim | undefined {
  const counts = (kind: "read" | "total") =>
    remarks.flatMap(({ indication, sentence }) =>
      indication.kind === kind ? { count: indication.count, quote: sentence.quote } : [],
    );
  const [read, ...more] = counts("read");
  const total = counts("total")[0]?.count ?? scope?.size;
  if (!read || total === undefined || read.count > total || more.some(({ count }) => count !== read.count)) return;
  if (read.count < total) return { claim: "partial", quote: read.quote };
  return { claim: total < (scope?.size ?? 0) ? "unclear" : "full", quote: read.quote };
}

/** `silent` can accuse an agent too, so it is given only to text in a language that the rules know. */
function isKnownLanguage(text: string): boolean {
  const foreign = text.match(/(?![a-z\p{Script=Han}])\p{L}/giu)?.length ?? 0;
  if (foreign > text.length / 20) return false;
  return HAN.test(text) || ENGLISH.test(text) || (text.match(/(?<!\S)\p{L}+(?!\S)/gu)?.length ?? 0) < 8;
}
