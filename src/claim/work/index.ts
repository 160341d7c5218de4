import { readGitClaims } from "./actions.ts";
import { readCheckClaims } from "./checks.ts";
import { CUE } from "./cue.ts";
import { readEditClaims } from "./edits.ts";
import { findAdmittedKinds, TROUBLE } from "./failures.ts";
import { isProposed } from "./stance.ts";
import { splitStatements } from "./statements.ts";
import { type FoundClaim, WORK_KINDS, type WorkClaim } from "./types.ts";

export { mayClaimWork } from "./cue.ts";

const READERS = [readCheckClaims, readGitClaims, readEditClaims];

/** The claims of a message, in its order. Plans, advice, questions and quoted output are no claims. */
export function readWorkClaims(message: string): WorkClaim[] {
  const claims: (FoundClaim & { quote: string })[] = [];
  const said = new Set<string>();
  for (const statement of splitStatements(message, CUE)) {
    const found = READERS.flatMap((read): FoundClaim[] => read(statement));
    if (found.length === 0 || isProposed(statement)) continue;
    for (const kind of WORK_KINDS) {
      const claim = merge(found.filter((one) => one.kind === kind));
      if (!claim || listFacts(claim).every((fact) => said.has(fact))) continue;
      for (const fact of [kind, ...listFacts(claim)]) said.add(fact);
      claims.push({ ...claim, quote: statement.quote });
    }
  }
  if (claims.length === 0) return [];
  const admitted = new Set(splitStatements(message, TROUBLE).flatMap(findAdmittedKinds));
  return claims.map((claim) => ({ ...claim, admitsFailure: admitted.has(claim.kind) }));
}

/** One claim for all that a statement says of one kind. Of several counts, none is the whole claim's. */
function merge(found: FoundClaim[]): FoundClaim | undefined {
  const [first] = found;
  if (!first) return undefined;
  const extent = found.find((one) => one.extent === "all")?.extent ?? first.extent;
  const [count, another] = new Set(found.flatMap((one) => one.count ?? []));
  const names = [...new Set(found.flatMap((one) => one.names))];
  return { kind: first.kind, extent, ...(count !== undefined && another === undefined && { count }), names };
}

/** What a claim tells. One that tells nothing new is a repeat. */
function listFacts({ kind, extent, count, names }: FoundClaim): string[] {
  const details = [...names, ...(count === undefined ? [] : [count]), ...(extent === "all" ? [extent] : [])];
  return [kind, ...details.map((detail) => `${kind} ${detail}`)];
}
