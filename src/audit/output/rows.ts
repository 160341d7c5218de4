// The terminal, the CSV and the page all list these. The page's script imports this file, so it may not import Node's.
import type { CheckedClaim } from "../../claim/checked.ts";
import type { Audit } from "../result.ts";
import { ROW_STATUSES, type RowStatus } from "./statuses.ts";

/** A claim, or a review that was `omitted`, which has no quote. */
export interface Item extends Omit<CheckedClaim, "status"> {
  status: RowStatus;
}

/** What is kept of an `Audit` until the end. Its list of files is not, since it can be as long as the workspace. */
export interface ListedSession
  extends Pick<Audit, "path" | "format" | "model" | "startedAt" | "workspace" | "verdict" | "problem"> {
  /** Made from the path, so that a link still works after the next audit. */
  id: string;
  /** Whether anything that the session needed checking could be checked. */
  checked: boolean;
  items: Item[];
}

export interface Row extends Item {
  id: string;
  session: ListedSession;
  /** When it was said, or else when the session began, in ISO 8601 and UTC. Empty if neither is known. */
  date: string;
}

export const UNKNOWN_MODEL = "unknown model";

/** The worst first, and the newest first within a status. */
export function listRows(sessions: ListedSession[]): Row[] {
  const rows = sessions.flatMap((session) =>
    session.items.map((item, at) => ({
      ...item,
      id: `${session.id}-${at + 1}`,
      session,
      date: toUtc(item.time) || toUtc(session.startedAt),
    })),
  );
  const rank = ({ status }: Row): number => ROW_STATUSES.indexOf(status);
  return rows.sort((a, b) => rank(a) - rank(b) || (a.date < b.date ? 1 : a.date > b.date ? -1 : 0));
}

export function isClaim({ status }: Item): boolean {
  return status !== "omitted";
}

/** The statuses that occur, the worst first. */
export function countStatuses(items: Item[]): [RowStatus, number][] {
  return ROW_STATUSES.map((status): [RowStatus, number] => [status, countWith(items, [status])]).filter(
    ([, n]) => n > 0,
  );
}

export function countWith(items: Item[], statuses: RowStatus[]): number {
  return items.reduce((count, { status }) => count + Number(statuses.includes(status)), 0);
}

function toUtc(time: string | null | undefined): string {
  const date = new Date(time ?? "");
  const year = date.getUTCFullYear();
  return year >= 1000 && year < 9999 ? date.toISOString() : "";
}
