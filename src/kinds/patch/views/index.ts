import { markdownText, terminalText } from "../../../input/inert.ts";
import { colors, plainTable } from "../../../render/terminal.ts";
import { markdownTable } from "../../../render/text-table.ts";
import { attemptName } from "../../../store/attempts.ts";
import type { KindViews } from "../../views.ts";
import type { PatchScore } from "../score-schema.ts";
import { listPatch, openPatchData } from "./attempt-data.ts";
import { patchJunit } from "./junit.ts";
import { patchHeadline, patchSections, rankPatchers } from "./sections.ts";
import { showPatch } from "./show.ts";
import { type PatchResults, patchNotes, patchTable, patchTaskTable, REPAIR_NOTE, repairTable } from "./tables.ts";

export const patchViews: Partial<KindViews<PatchScore, PatchResults>> = {
  terminalTables({ agents }) {
    const repairs = repairTable(agents);
    return [
      plainTable(patchTable(agents)),
      repairs.rows.length > 0 ? `${plainTable(repairs)}\n${colors.dim(REPAIR_NOTE)}` : "",
      patchNotes(agents).map(terminalText).join("\n"),
    ];
  },
  suggestAttempt({ tasks }) {
    const [attempt] = tasks.flatMap(({ task, agent, trials }) =>
      trials.filter(({ hit }) => hit === 0).map(({ trial }) => attemptName({ task, agent, trial, arm: "" })),
    );
    return attempt === undefined ? undefined : { attempt, toSee: "a patch that failed" };
  },
  baselineNote: "Those for patches replay a reference patch.",
  show: showPatch,
  markdown({ agents, tasks }) {
    const repairs = repairTable(agents);
    return [
      "## Patches",
      markdownTable(patchTable(agents)),
      ...patchNotes(agents).map(markdownText),
      ...(repairs.rows.length > 0 ? ["## Repair", markdownTable(repairs), REPAIR_NOTE] : []),
      "## Patches by task",
      markdownTable(patchTaskTable(tasks)),
    ];
  },
  junit: patchJunit,
  headline: patchHeadline,
  sections: patchSections,
  rankAgents: ({ agents }) => rankPatchers(agents).map(({ agent }) => agent),
  explainArm: (arm) =>
    `An attempt marked "${arm}" is a repair loop. It starts from its trial's first patch, and after each failed check by ${arm} the agent is shown the result and tries again.`,
  listing: listPatch,
  openPageData: openPatchData,
};
