import { counted } from "../../input/words.ts";
import { dataBlock, html, type Markup } from "../../render/markup.ts";
import { shellOf } from "../../render/page.ts";
import type { Scored } from "../../score/attempts.ts";
import { openBlobs } from "../../store/blobs.ts";
import { streamDerived } from "../../store/derived-stream.ts";
import type { RunFile } from "../../store/run-file.ts";
import type { Summary } from "../types.ts";
import { attemptDataOf, listedOf } from "./attempt-data.ts";
import type { AttemptData } from "./data.ts";
import { overview } from "./overview.ts";
import { MAX_FILE_MB, MAX_SOURCE_MB, openSources } from "./sources.ts";

const MAX_PROOF_MB = 64;

/** Writes `report.html` while `score` runs. Each attempt goes to disk as it is added, and none is kept. */
export function writeReport(out: string, run: RunFile, score: (add: (scored: Scored) => void) => Summary): Summary {
  return streamDerived(out, "report.html", (writeText) => {
    const write = (markup: Markup): void => writeText(markup.html);
    const shell = shellOf("overclaim report");
    const sources = openSources(openBlobs(out), write);
    const baselines = new Set(run.agents.filter(({ baseline }) => baseline).map(({ name }) => name));
    let [proofSize, proofsLeftOut] = [0, 0];
    const proofOf = ({ proof }: Scored): AttemptData => {
      if (!proof) return {};
      if (proofSize <= MAX_PROOF_MB * 1024 * 1024) proofSize += Buffer.byteLength(JSON.stringify(proof));
      if (proofSize <= MAX_PROOF_MB * 1024 * 1024) return { proof };
      proofsLeftOut++;
      return { proofLeftOut: true };
    };

    write(shell.start);
    const summary = score((scored) => {
      const listed = listedOf(scored, baselines.has(scored.slot.agent));
      const data = { ...attemptDataOf(scored, sources), ...proofOf(scored) };
      write(dataBlock(html`data-attempt="${asciiJson(listed)}"`, data));
    });
    write(overview(summary, limitNotes(sources.leftOut(), proofsLeftOut)));
    write(shell.end);
    return summary;
  });
}

/** An attribute's hidden characters are rewritten for display, which would break JSON. */
function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function limitNotes(files: number, proofs: number): string[] {
  return [
    files > 0 &&
      `The text of ${counted(files, "file")} is left out: this page holds ${MAX_SOURCE_MB} MB of source, and ${MAX_FILE_MB} MB of one file. Maps and scores cover every file.`,
    proofs > 0 &&
      `The messages and tool calls of ${counted(proofs, "attempt")} are left out: this page holds ${MAX_PROOF_MB} MB of them. "overclaim show" prints any attempt's.`,
  ].filter((note) => note !== false);
}
