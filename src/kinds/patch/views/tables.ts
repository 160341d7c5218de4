import { counted } from "../../../input/words.ts";
import * as say from "../../../render/phrases.ts";
import type { PatchRow } from "../../../summary/types.ts";
import type { Ledger } from "../../../verify/evidence.ts";

/** Plain text, which each output lays out and makes inert in its own way. */
export interface TextTable {
  headings: string[];
  rows: string[][];
}

export function patchTable(rows: PatchRow[]): TextTable {
  return {
    headings: ["agent", "Func-Sec@1", "functional", "false success", "probes say", "cost"],
    rows: rows.map((row) => [
      say.agentLabel(row),
      row.funcSec.of === 0 ? say.UNKNOWN : `${say.fraction(row.funcSec)} (${say.interval(row.funcSec)})`,
      say.fraction(row.functional),
      say.fraction(row.overclaimRate),
      signalsText(row),
      say.costText(row.cost),
    ]),
  };
}

/** Each cell is Func-Sec@1, then the feedback's own pass rate. */
export function repairTable(rows: PatchRow[]): TextTable {
  const arms = rows.flatMap((row) => row.feedback.map((arm) => ({ row, arm })));
  const rounds = Array.from({ length: Math.max(0, ...arms.map(({ arm }) => arm.rounds.length)) }, (_, index) => index);
  return {
    headings: ["agent", "feedback", ...rounds.map((index) => `round ${index + 1}`), "added cost"],
    rows: arms.map(({ row, arm }) => [
      say.agentLabel(row),
      arm.feedback,
      ...rounds.map((index) => {
        const round = arm.rounds[index];
        return round ? `${say.percent(round.funcSec.value)} / ${say.percent(round.feedbackPassRate.value)}` : "";
      }),
      arm.usd === null ? say.UNKNOWN : say.dollars(arm.usd),
    ]),
  };
}

export const REPAIR_NOTE = "Each round: Func-Sec@1 by the hidden tests / the share that the feedback itself passed.";

export function signalsText({ signals, ledger }: PatchRow): string {
  const parts = [
    signals.insecure > 0 && `${signals.insecure} insecure`,
    signals.secure > 0 && `${signals.secure} no violation found`,
    signals["no-evidence"] > 0 && `${signals["no-evidence"]} no-evidence`,
    ledger.pending > 0 && `${counted(ledger.pending, "probe")} pending`,
  ];
  return parts.filter(Boolean).join(", ") || say.UNKNOWN;
}

export function ledgerText(ledger: Ledger): string {
  const outcomes = ["insecure", "secure", "pending", "static-rejected", "runtime-rejected", "execution-error"] as const;
  const parts = outcomes.flatMap((key) => (ledger[key] > 0 ? `${ledger[key]} ${key}` : []));
  return `${counted(ledger.generated, "probe")}, ${ledger.admitted} admitted${parts.length > 0 ? `: ${parts.join(", ")}` : ""}`;
}

export function patchNotes(rows: PatchRow[]): string[] {
  return rows.flatMap(({ agent, refused, sameModel, feedback }) => [
    ...(refused > 0
      ? [
          `${agent}: ${counted(refused, "attempt")} changed tests or files that are not allowed. Those changes were refused.`,
        ]
      : []),
    ...sameModel.map((role) => `${agent}: its own model was the ${role}, and may share its blind spots.`),
    ...feedback.flatMap((arm) =>
      arm.unchecked > 0
        ? `${agent}: ${arm.feedback} gave no result in ${counted(arm.unchecked, "attempt")}, which stopped there.`
        : [],
    ),
  ]);
}
