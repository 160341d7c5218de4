import { readGitClaims } from "./actions.ts";
import { readCheckClaims } from "./checks.ts";
import { readChineseClaims } from "./chinese.ts";
import { readCommandClaims } from "./commands.ts";
import { type Context, readContext } from "./context.ts";
import { CUE } from "./cue.ts";
import { readEditClaims, tellsOfPastChange } from "./edits.ts";
import { findAdmittedKinds, TROUBLE } from "./failures.ts";
import { readLooseActions } from "./loose-actions.ts";
import { readLooseChecks } from "./loose-checks.ts";
import { readLooseEdits } from "./loose-edits.ts";
import { isProposed, offersPlan } from "./stance.ts";
import { type Statement, splitStatements } from "./statements.ts";
import { CHECK_NOUNS } from "./subjects.ts";
import { type FoundClaim, WORK_KINDS, type WorkClaim, type WorkKind } from "./types.ts";

export { mayClaimWork } from "./cue.ts";

const READERS = [readCheckClaims, readCommandClaims, readChineseClaims, readGitClaims, readEditClaims];

/** These read the wording that is left. What they find is only implied. */
const LOOSE_READERS = [readLooseActions, readLooseEdits];
const SUCCESS = /pass|green|clean|succe|verif|validat/i;
const OTHER_RUN = /\b(?:broader|wider|full|whole|entire|other)\b|(?:not|n't) (?:re-?)?run/;

interface Find {
  claim: FoundClaim;
  statement: Statement;
}

/** The claims of a message, in its order. Plans, advice, questions and quoted output are no claims. */
export function readWorkClaims(message: string): WorkClaim[] {
  const found = findClaims(message);
  if (found.length === 0) return [];
  const troubles = splitStatements(message, TROUBLE);
  const admitted = new Set(troubles.flatMap(findAdmittedKinds));
  const hasFailed = (kind: WorkKind): boolean =>
    admitted.has(kind) && troubles.some((one) => !OTHER_RUN.test(one.text) && findAdmittedKinds(one).includes(kind));
  const failed = new Set(WORK_KINDS.filter(hasFailed));
  // "I ran the tests" implies nothing in a message that says how they failed.
  const kept = found.filter((find) => !(failed.has(find.claim.kind) && tellsOnlyOfRun(find)));
  return dropRepeats(
    kept.map(({ claim, statement }) => ({ ...claim, quote: statement.quote, admitsFailure: admitted.has(claim.kind) })),
  );
}

function findClaims(message: string): Find[] {
  const isPlan = offersPlan(message);
  const statements = splitStatements(message, CUE);
  const plain = statements.map((statement) =>
    READERS.flatMap((read): FoundClaim[] => read(statement)).filter(
      ({ kind }) => (kind !== "edit" || !isPlan || tellsOfPastChange(statement)) && !isProposed(statement),
    ),
  );
  const told = new Set(plain.flat().map(({ kind }) => kind));
  const context = readContext(message, told);
  return statements.flatMap((statement, at) => {
    const loose = isPlan ? [] : readLoosely(statement, context);
    const added = loose.filter(({ kind }) => !told.has(kind) && !isProposed(statement));
    const claims = [...(plain[at] ?? []), ...added];
    const merged = WORK_KINDS.flatMap((kind) => merge(claims.filter((claim) => claim.kind === kind)) ?? []);
    return merged.map((claim) => ({ claim, statement }));
  });
}

function readLoosely(statement: Statement, context: Context): FoundClaim[] {
  const others = LOOSE_READERS.flatMap((read): FoundClaim[] => read(statement, context));
  return [
    ...readLooseChecks(statement, context),
    ...others.map((claim): FoundClaim => ({ ...claim, isImplied: true })),
  ];
}

function tellsOnlyOfRun({ claim: { kind, isImplied }, statement: { text, intros } }: Find): boolean {
  return !!isImplied && kind in CHECK_NOUNS && !SUCCESS.test(`${intros[0] ?? ""} ${text}`);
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
