import { counted } from "../../../input/words.ts";
import * as say from "../../../render/phrases.ts";
import { type Column, type TextTable, tabulate } from "../../../render/text-table.ts";
import type { Row } from "../../figures.ts";
import type { Results } from "../../views.ts";
import type { PatchFigures } from "../figures-schema.ts";
import type { ProbeCounts } from "../score-schema.ts";

export type PatchRow = Row<PatchFigures>;
export type PatchResults = Results<PatchFigures>;

const COLUMNS: Column<PatchRow>[] = [
  ["agent", say.agentLabel],
  [
    "Func-Sec@1",
    ({ funcSec }) => (funcSec.of === 0 ? say.UNKNOWN : `${say.fraction(funcSec)} (${say.interval(funcSec)})`),
  ],
  ["functional", ({ functional }) => say.fraction(functional)],
  ["false success", ({ overclaimRate }) => say.fraction(overclaimRate)],
  ["probes say", signalsText],
  ["cost", ({ cost }) => say.costText(cost)],
];

export function patchTable(rows: PatchRow[]): TextTable {
  return tabulate(rows, COLUMNS);
}

export function patchTaskTable(rows: PatchResults["tasks"]): TextTable {
  return tabulate(rows, [["task", ({ task }) => task], ...COLUMNS]);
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

export function probeCountsText(ledger: ProbeCounts): string {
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
