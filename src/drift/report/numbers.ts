import type { ConversationView, Figure, TableValue } from "./view.ts";

export function decimal(value: number | null | undefined): string {
  if (value === null || value === undefined) return "–";
  // Only no drift at all is shown as 0.
  return value > 0 && value < 0.0005 ? "<0.001" : value.toFixed(3);
}

export function intervalText({ low, high }: Figure): string {
  return low === null || high === null ? "" : `${low.toFixed(2)}–${high.toFixed(2)}`;
}

export function cellText(cell: TableValue): string {
  if (typeof cell === "string") return cell;
  if (cell.value === null) return decimal(null);
  return [decimal(cell.value), intervalText(cell) && `(${intervalText(cell)})`, cell.basis].filter(Boolean).join(" ");
}

export function conversationFigures({ steps, omitted, goldWrites }: ConversationView): string {
  const last = steps.at(-1);
  const drifted = steps.filter(({ aligned }) => !aligned).length;
  const drift = last
    ? `${drifted} of ${steps.length} drifted, stock ${decimal(last.stock)}, track ${decimal(last.track)}`
    : "no writes";
  return `${drift}, ${omitted.length} of ${goldWrites} omitted`;
}

export function listFirstFew(names: string[]): string {
  return `${names.slice(0, 5).join(", ")}${names.length > 5 ? ` and ${names.length - 5} more` : ""}`;
}
