import { createLogUpdate } from "log-update";
import { terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import { dollars, shortenCause } from "../render/phrases.ts";
import type { Observer } from "../run/options.ts";
import { attemptName } from "../store/attempts.ts";
import { canRedraw, warn } from "./output.ts";

const BAR = 24;
const MAX_SHOWN = 8;

/** Progress on stderr: redrawn in place on a terminal, and a plain line for each attempt elsewhere. */
export function showProgress(): Observer & { stop(): void } {
  const isLive = canRedraw();
  const live = isLive ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  const running = new Map<string, number>();
  let [total, done, spent, began] = [0, 0, 0, Date.now()];
  let timer: NodeJS.Timeout | undefined;

  const line = (text: string): void => {
    live?.clear();
    process.stderr.write(`${terminalText(text)}\n`);
  };
  const costAndTimeLeft = (): string[] => {
    const left = done > 0 && done < total ? ((Date.now() - began) / done) * (total - done) : 0;
    return [
      ...(spent > 0 ? [`${dollars(spent)} spent`] : []),
      ...(left >= 5000 ? [`about ${duration(left)} left`] : []),
    ];
  };
  const draw = (): void => {
    const filled = Math.round((BAR * done) / total);
    const head = [`${"█".repeat(filled)}${"░".repeat(BAR - filled)} ${done}/${total}`, ...costAndTimeLeft()].join(
      " · ",
    );
    const rows = [...running]
      .slice(0, MAX_SHOWN)
      .map(([name, at]) => `  ${terminalText(name)} ${duration(Date.now() - at)}`);
    live?.([head, ...rows].join("\n"));
  };
  const stop = (): void => {
    clearInterval(timer);
    live?.clear();
  };
  return {
    warn(message) {
      live?.clear();
      warn(message);
    },
    planned({ planned, todo, tasks, agents }) {
      [total, began] = [todo, Date.now()];
      const size = `${counted(tasks, "task")}, ${counted(agents, "agent")}`;
      const stored = planned > todo ? ` (${planned - todo} already stored)` : "";
      line(todo > 0 ? `Running ${counted(todo, "attempt")}${stored}: ${size}.` : `Nothing to run${stored}.`);
      if (live && todo > 0) timer = setInterval(draw, 120);
    },
    started: (slot) => running.set(attemptName(slot), Date.now()),
    ended(slot, record, usd) {
      const name = attemptName(slot);
      const took = duration(Date.now() - (running.get(name) ?? 0));
      running.delete(name);
      if (!record) return;
      done++;
      spent += usd ?? 0;
      const cause = record.failure ? `: ${shortenCause(record.failure.message)}` : "";
      const notes = [took, ...(live ? [] : costAndTimeLeft())].join(", ");
      if (!live || record.failure) line(`[${done}/${total}] ${name} ${record.outcome} (${notes})${cause}`);
    },
    scoring: stop,
    stop,
  };
}

function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 10) return `${(ms / 1000).toFixed(1)}s`;
  if (seconds < 120) return `${seconds}s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 120 ? `${minutes}m` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}
