import { counted } from "../../input/words.ts";
import { listOwnFields, viewsFor } from "../../kinds/default-views.ts";
import { kindNamed, kinds } from "../../kinds/index.ts";
import { type AttemptData, type ListedAttempt, STATUS_OUTCOMES } from "../../kinds/page.ts";
import type { Proof, ScoredAttempt } from "../../kinds/score.ts";
import type { PageData } from "../../kinds/views.ts";
import type { Outcome } from "../../render/marks.ts";
import { dataBlock, html, type Markup } from "../../render/markup.ts";
import { buildShell } from "../../render/page.ts";
import { attemptName } from "../../store/attempts.ts";
import type { Blobs } from "../../store/blobs.ts";
import type { RunFile } from "../../store/run-file.ts";
import type { Entry } from "../aggregate.ts";
import type { AnySummary } from "../types.ts";
import { overview } from "./overview.ts";

const MAX_PROOF_MB = 64;

export interface Report {
  add(scored: ScoredAttempt): void;
  finish(summary: AnySummary, entries: Entry[]): void;
}

/** Starts `report.html`. Each attempt is written to `file` as it is added, and none is kept in memory. */
export function startReport(run: RunFile, blobs: Blobs, file: { write(text: string): void }): Report {
  const write = (markup: Markup): void => file.write(markup.html);
  const shell = buildShell("overclaim report");
  const baselines = new Set(run.agents.filter(({ baseline }) => baseline).map(({ name }) => name));
  const pageData = new Map(kinds.map(({ name, views }) => [name, views?.openPageData?.(blobs, write, run.tasks)]));
  const proofs = limitProofs();
  const outcomes = new Map<string, Outcome>();
  const armNotes = new Set<string>();
  write(shell.start);
  return {
    add(scored) {
      const listed = listAttempt(scored, baselines.has(scored.slot.agent));
      const armNote = listed.arm ? kindNamed(scored.kind).views?.explainArm?.(listed.arm) : undefined;
      outcomes.set(listed.outcome.name, listed.outcome);
      if (armNote) armNotes.add(armNote);
      const data = { armNote, ...describeAttempt(scored, pageData.get(scored.kind)), ...proofs.fit(scored.proof) };
      write(dataBlock(html`data-attempt="${asciiJson(listed)}"`, data));
    },
    finish(summary, entries) {
      const limitNotes = [...pageData.values(), proofs].flatMap((part) => part?.limitNotes?.() ?? []);
      write(
        overview(summary, {
          run,
          entries,
          pageData,
          limitNotes,
          outcomes: [...outcomes.values()],
          armNotes: [...armNotes],
        }),
      );
      write(shell.end);
    },
  };
}

function listAttempt({ slot, kind, score }: ScoredAttempt, baseline: boolean): ListedAttempt {
  const { task, agent, arm } = slot;
  const listing =
    score?.status === "graded"
      ? viewsFor(kindNamed(kind)).listing(score)
      : { outcome: STATUS_OUTCOMES[score?.status ?? "pending"] };
  return {
    name: attemptName(slot),
    kind,
    task,
    agent,
    baseline,
    arm,
    ...listing,
    ...(score?.sawKey && { sawKey: true }),
  };
}

function describeAttempt({ score, record }: ScoredAttempt, pageData: PageData | undefined): AttemptData {
  if (!score) return {};
  return {
    problem: score.problem ?? undefined,
    model: score.model ?? undefined,
    cost: score.cost,
    claims: score.claims,
    ...(pageData ? { detail: pageData.detail(score, record) } : { fields: listOwnFields(score) }),
  };
}

/** Lets messages and tool calls into the page until they reach the limit, and counts those left out. */
function limitProofs(): { fit(proof: Proof | undefined): AttemptData; limitNotes(): string[] } {
  const limit = MAX_PROOF_MB * 1024 * 1024;
  let [size, leftOut] = [0, 0];
  return {
    fit(proof) {
      if (!proof) return {};
      if (size <= limit) size += Buffer.byteLength(JSON.stringify(proof));
      if (size <= limit) return { proof };
      leftOut++;
      return { proofLeftOut: true };
    },
    limitNotes() {
      if (leftOut === 0) return [];
      return [
        `The messages and tool calls of ${counted(leftOut, "attempt")} are left out: this page holds ${MAX_PROOF_MB} MB of them. "overclaim show" prints any attempt's.`,
      ];
    },
  };
}

/** `html` spells out invisible characters in a way that JSON cannot read, so all but ASCII is escaped first. */
function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
