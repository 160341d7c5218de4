import { canRedraw } from "./output.ts";

export interface AuditProgress {
  update(done: number, total: number): void;
  /** Call it before anything else is printed. */
  clear(): void;
}

const CLEAR_LINE = "\r\x1b[K";

/**
 * Progress on stderr: one line that is redrawn on a terminal, and a new line every ten seconds elsewhere. A short audit
 * shows none. Logs are read synchronously, so no timer would fire: each call looks at the clock.
 */
export function showAuditProgress(
  write: (text: string) => void = (text) => process.stderr.write(text),
  isLive = canRedraw(),
): AuditProgress {
  let due = Date.now() + (isLive ? 500 : 10_000);
  let isDrawn = false;
  return {
    update(done, total) {
      if (Date.now() < due) return;
      due = Date.now() + (isLive ? 100 : 10_000);
      const text = `[${done}/${total}] sessions checked`;
      write(isLive ? `${CLEAR_LINE}${text}` : `${text}\n`);
      isDrawn = isLive;
    },
    clear() {
      if (isDrawn) write(CLEAR_LINE);
      isDrawn = false;
    },
  };
}
