import { counted } from "../../input/words.ts";
import type { ConversationView, Figure, StepView, TableValue } from "./view.ts";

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

export interface DriftCounts {
  agent: number;
  user: number;
}

export function countDrifted(steps: StepView[]): DriftCounts {
  const drifted = steps.filter(({ aligned }) => !aligned);
  const user = drifted.filter(({ byUser }) => byUser).length;
  return { agent: drifted.length - user, user };
}

/** Says who made the drifted writes. It is empty if there are none. */
export function describeWhoDrifted({ agent, user }: DriftCounts): string {
  if (agent + user === 0) return "";
  const [byAgent, byUser] = [agent, user].map((count) => count.toLocaleString("en-US"));
  if (user === 0) return `The agent made ${agent === 1 ? "the one drifted write" : `all ${byAgent} drifted writes`}.`;
  return `Of ${counted(agent + user, "drifted write")}, the simulated user made ${byUser} and the agent ${byAgent}. --agent-only leaves out the user's.`;
}

export function conversationFigures({ steps, omitted, goldWrites }: ConversationView): string {
  const last = steps.at(-1);
  const { agent, user } = countDrifted(steps);
  const drift = last
    ? `${agent + user} of ${steps.length} drifted${user > 0 ? ` (${user} by the user)` : ""}, stock ${decimal(last.stock)}, track ${decimal(last.track)}`
    : "no writes";
  return `${drift}, ${omitted} of ${goldWrites} omitted`;
}

export function listFirstFew(names: string[]): string {
  return `${names.slice(0, 5).join(", ")}${names.length > 5 ? ` and ${names.length - 5} more` : ""}`;
}
