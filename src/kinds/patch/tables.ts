import type { KindTables, TableRow } from "../tables.ts";
import type { PatchScore } from "./score-schema.ts";

const COLUMNS = [
  "verdict",
  "claim",
  "claimQuote",
  "functional",
  "security",
  "funcSec",
  "signal",
  "probesAdmitted",
  "probesInsecure",
  "rounds",
  "refused",
] as const;

export const patchTables: KindTables<PatchScore> = {
  columns: { attempts: COLUMNS },
  open: () => ({ listRows: (score) => ({ attempt: describeAttempt(score) }) }),
};

function describeAttempt(score: PatchScore): TableRow<(typeof COLUMNS)[number]> {
  const { status, verdict, claim, claimQuote, functional, security, funcSec, signal, ledger } = score;
  if (status === "error") return {};
  return {
    verdict,
    claim,
    claimQuote,
    functional,
    security,
    funcSec,
    signal,
    probesAdmitted: ledger?.admitted,
    probesInsecure: ledger?.insecure,
    ...(status === "graded" && { rounds: score.rounds.length, refused: score.refused.length }),
  };
}
