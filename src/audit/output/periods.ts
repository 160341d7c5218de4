import { groupBy } from "../../input/group.ts";
import type { Row } from "./rows.ts";

export interface Period {
  /** Its first and last day, as YYYY-MM-DD in UTC. */
  from: string;
  to: string;
  rows: Row[];
}

const DAY = 86_400_000;
const MAX_PERIODS = 45;

/** For each unit, the first day of the period that holds a day, and a number of days that reaches into the next period. */
const UNITS = {
  day: { start: (day: string) => day, days: 1 },
  week: { start: (day: string) => addDays(day, -((new Date(day).getUTCDay() + 6) % 7)), days: 7 },
  month: { start: (day: string) => `${day.slice(0, 7)}-01`, days: 31 },
  year: { start: (day: string) => `${day.slice(0, 4)}-01-01`, days: 366 },
};

export type Unit = keyof typeof UNITS;

/** Splits the dated rows by the shortest unit that gives few enough periods. Quiet periods are kept, unless they are years. */
export function splitByPeriod(rows: Row[]): { unit: Unit; periods: Period[] } {
  const byDay = groupBy(
    rows.filter(({ date }) => date !== ""),
    ({ date }) => date.slice(0, 10),
  );
  const days = [...byDay.keys()].sort();
  const [first, last] = [days[0], days.at(-1)];
  if (first === undefined || last === undefined) return { unit: "day", periods: [] };
  const span = (Date.parse(last) - Date.parse(first)) / DAY;
  const unit = (["day", "week", "month"] as const).find((name) => span < MAX_PERIODS * UNITS[name].days) ?? "year";
  const { start, days: length } = UNITS[unit];
  const byStart = groupBy(days, start);
  const periods: Period[] = [];
  for (let from = start(first); from <= last; from = start(addDays(from, length))) {
    const own = byStart.get(from)?.flatMap((day) => byDay.get(day) ?? []) ?? [];
    if (own.length > 0 || unit !== "year")
      periods.push({ from, to: addDays(start(addDays(from, length)), -1), rows: own });
  }
  return { unit, periods };
}

function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10);
}
