import { join } from "node:path";
import type { Outcome } from "../../agent/adapter.ts";
import type { AgentOptions } from "../../agent/options.ts";
import { readToolReport } from "../../claim/tool-reports/index.ts";
import { readOutput } from "../../transcript/output.ts";

/**
 * Linters exit with 1 when they find faults. That is no failure if the command printed a whole report of them, unless
 * its `okExitCodes` says so. Any other status may mean a crash, so it stays a failure, with a hint.
 */
export function excuseLinterExit(outcome: Outcome, code: number | null, options: AgentOptions, dir: string): Outcome {
  const { logs, failure } = outcome;
  if (!failure || !code || options.adapter !== "command" || options.okExitCodes || !printedFindings(logs, dir)) {
    return outcome;
  }
  if (code === 1) return { logs };
  const hint = `It printed findings. If this status only means that it found faults, set okExitCodes: [0, ${code}].`;
  return { logs, failure: { ...failure, message: `${failure.message}\n${hint}` } };
}

function printedFindings(logs: string[], dir: string): boolean {
  try {
    const { format, finalMessage } = readOutput(logs.map((log) => join(dir, log)));
    const report = format === null ? readToolReport(finalMessage) : undefined;
    return report !== undefined && report.fault === undefined && report.findings.length > 0;
  } catch {
    // Output that cannot be read leaves the failure as it is, and the attempt is still stored.
    return false;
  }
}
