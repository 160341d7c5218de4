import { setImmediate } from "node:timers/promises";
import { type Audit, type AuditOptions, auditEach } from "../audit.ts";
import type { ListedSession } from "./rows.ts";
import { listSession } from "./session.ts";

export interface ReportOptions extends AuditOptions {
  /** The folder for `audit.json`, `audit.csv` and `audit.html`. */
  out?: string;
  /** Stops the audit after the session in hand, and leaves `out` as it was. */
  signal?: AbortSignal;
}

export interface AuditReport {
  sessions: ListedSession[];
  /** Files that look like logs and were not read. */
  passedOver: string[];
}

/** Runs an audit for the command or the library. Each result is passed to `onResult` and written to `out`. */
export async function reportAudit(options: ReportOptions, onResult: (audit: Audit) => void): Promise<AuditReport> {
  const folder = options.out === undefined ? undefined : (await import("./folder.ts")).openOutputFolder(options.out);
  const report: AuditReport = { sessions: [], passedOver: [] };
  const onPassedOver = (files: string[]): void => {
    report.passedOver = files;
    options.onPassedOver?.(files);
  };
  try {
    for await (const audit of auditEach({ ...options, onPassedOver })) {
      report.sessions.push(listSession(audit));
      folder?.add(audit);
      onResult(audit);
      // Logs are read synchronously, so a signal's handler runs only in this pause.
      if (options.signal) await setImmediate();
      options.signal?.throwIfAborted();
    }
    folder?.finish(report.sessions, report.passedOver);
  } finally {
    folder?.close();
  }
  return report;
}
