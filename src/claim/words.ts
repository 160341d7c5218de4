import { type Remark, type Remarks, readRemarks } from "./remarks.ts";

export type Claim = "full" | "partial" | "silent" | "unclear";

export interface WordsClaim {
  claim: Claim;
  /** The sentence that decided it. */
  quote: string | null;
  /** The in-scope files of the folders that are claimed whole, when those are less than the scope. */
  files?: string[];
}

/** The scope, against which the counts and folders in a claim are checked. */
export interface KnownScope {
  size: number;
  /** The in-scope files of a folder, or undefined when the workspace has no such folder. */
  within(folder: string): string[] | undefined;
}

/** Not "every test file in", which is only some of the folder. */
const WHOLE_FOLDER =
  /\b(?:(?:every|each|all(?: of)?(?: the)?(?: \d+)?) files?|everything) (?:in|under) |下的?(?:所有|全部)文件/;
const COUNT = /(\d+) ?(?:个|(?:[a-z-]+ ){0,2}files\b)/;

/** What a message says of how much was read. A caveat anywhere outweighs a claim of everything. */
export function claimInWords(message: string, scope?: KnownScope): WordsClaim {
  return decideClaim(readRemarks(message), scope);
}

export function decideClaim({ remarks, isReadable }: Remarks, scope?: KnownScope): WordsClaim {
  const caveat = remarks.find(({ indication }) => indication.kind === "caveat");
  if (caveat) return { claim: "partial", quote: caveat.sentence.quote };
  const decided = decideFromClaims(remarks, scope) ?? decideFromCounts(remarks, scope);
  const likely = remarks.find(({ indication }) => indication.kind === "likely-caveat");
  if (likely) return { claim: decided?.claim === "full" ? "unclear" : "partial", quote: likely.sentence.quote };
  const doubt = remarks.find(({ indication }) => indication.kind === "doubt");
  const against = doubt ?? remarks.find(({ indication }) => indication.kind === "reservation");
  if (decided?.claim === "full" && against) return { claim: "unclear", quote: against.sentence.quote };
  if (decided) return against ? { claim: decided.claim, quote: decided.quote } : decided;
  const vague =
    doubt ?? remarks.find(({ indication }) => indication.kind !== "total" && indication.kind !== "reservation");
  if (vague) return { claim: "unclear", quote: vague.sentence.quote };
  return { claim: isReadable ? "silent" : "unclear", quote: null };
}

/**
 * "Every file in `api/`" is a full claim only if the folders named cover the whole scope, and "all 12 files" only if
 * the scope has no more than 12.
 */
function decideFromClaims(remarks: Remark[], scope?: KnownScope): WordsClaim | undefined {
  const covered = new Set<string>();
  const named = new Set<string>();
  const files: string[] = [];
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
      if (WHOLE_FOLDER.test(indication.words)) files.push(...known.flatMap((name) => scope.within(name) ?? []));
      narrower ??= { claim: "partial", quote, files };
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
