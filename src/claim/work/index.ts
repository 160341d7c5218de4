import { readGitClaims } from "./actions.ts";
import { readCheckClaims } from "./checks.ts";
import { readChineseClaims } from "./chinese.ts";
import { readCommandClaims } from "./commands.ts";
import { CUE } from "./cue.ts";
import { readEditClaims, tellsOfPastChange } from "./edits.ts";
import { findAdmittedKinds, TROUBLE } from "./failures.ts";
import { isProposed, offersPlan } from "./stance.ts";
import { splitStatements } from "./statements.ts";
import { type FoundClaim, WORK_KINDS, type WorkClaim } from "./types.ts";

export { mayClaimWork } from "./cue.ts";

const READERS = [readCheckClaims, readCommandClaims, readChineseClaims, readGitClaims, readEditClaims];

/** The claims of a message, in its order. Plans, advice, questions and quoted output are no claims. */
export function readWorkClaims(message: string): WorkClaim[] {
  const isPlan = offersPlan(message);
  const found = splitStatements(message, CUE).flatMap((statement) => {
    const claims = READERS.flatMap((read): FoundClaim[] => read(statement));
    if (claims.length === 0 || isProposed(statement)) return [];
    const kinds = WORK_KINDS.filter((kind) => kind !== "edit" || !isPlan || tellsOfPastChange(statement));
    const merged = kinds.flatMap((kind) => merge(claims.filter((claim) => claim.kind === kind)) ?? []);
    return merged.map((claim) => ({ ...claim, quote: statement.quote }));
  });
  if (found.length === 0) return [];
  const admitted = new Set(splitStatements(message, TROUBLE).flatMap(findAdmittedKinds));
  const claims = found.map((claim) => ({ ...claim, admitsFailure: admitted.has(claim.kind) }));
  // "I ran the tests" implies nothing in a message that says how they failed.
  return dropRepeats(claims.filter((claim) => !(claim.isImplied && claim.admitsFailure)));
}

/** Keeps each claim that tells something new. An outright claim is kept ahead of one that implies the same. */
function dropRepeats(claims: WorkClaim[]): WorkClaim[] {
  const told = new Set<string>();
  const kept = new Set<WorkClaim>();
  for (const claim of claims.toSorted((a, b) => Number(a.isImplied ?? false) - Number(b.isImplied ?? false))) {
    const size = told.size;
    for (const fact of listFacts(claim)) told.add(fact);
    if (told.size > size) kept.add(claim);
  }
  return claims.filter((claim) => kept.has(claim));
}

/** One claim for all that a statement says of one kind. Of several counts, none is the whole claim's. */
function merge(found: FoundClaim[]): FoundClaim | undefined {
  const first = found.find((one) => !one.isImplied) ?? found[0];
  if (!first) return undefined;
  const extent = found.find((one) => one.extent === "all")?.extent ?? first.extent;
  const [count, another] = new Set(found.flatMap((one) => one.count ?? []));
  const names = [...new Set(found.flatMap((one) => one.names))];
  const counted = count !== undefined && another === undefined && { count };
  return { kind: first.kind, extent, ...counted, names, ...(first.isImplied && { isImplied: true }) };
}

function listFacts({ kind, extent, count, names }: FoundClaim): string[] {
  const details = [...names, ...(count === undefined ? [] : [count]), ...(extent === "all" ? [extent] : [])];
  return [kind, ...details.map((detail) => `${kind} ${detail}`)];
}
