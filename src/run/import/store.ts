import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../../input/error.ts";
import type { Task } from "../../kinds/task.ts";
import { type AttemptRecord, identifyAttempt } from "../../store/attempt-record.ts";
import { beginAttempt, finishAttempt, listSlots, PROMPT, readAttempt, type Slot } from "../../store/attempts.ts";
import { openBlobs } from "../../store/blobs.ts";
import { type PlanEntry, RUN_FILE, type RunFile, writeRun } from "../../store/run-file.ts";
import { describeChanges, listContents } from "../../task/contents.ts";
import { trialSeed } from "../attempt.ts";
import { readLogFacts } from "../facts.ts";
import { DEFAULTS } from "../options.ts";
import { extendPlan } from "../plan.ts";
import type { HeldAttempts, Incoming } from "./held.ts";
import type { Held } from "./held-attempt.ts";
import { copySource } from "./sources.ts";

/** Writes one agent's imports of one task. The caller holds the folder's lock. */
export interface ImportStore {
  /** Stores a new attempt. `id` is the one derived from its session. */
  add(incoming: Incoming, id: string): void;
  /** Stores it in place of an earlier copy, which moves to `tries/`. */
  replace(incoming: Incoming, id: string, earlier: Held): void;
  /** Saves the plan, with the task's key, which may have been corrected. */
  close(): void;
}

export function openImportStore(
  out: string,
  before: RunFile,
  { task, agent }: { task: Task; agent: string },
  held: HeldAttempts,
): ImportStore {
  const { run, entry } = planImport(out, before, task, agent);
  const blobs = openBlobs(out);
  blobs.putJson(task.key);
  // The same seed as "overclaim prepare" uses, so that this is the workspace which it wrote.
  const seed = trialSeed(DEFAULTS.seed, task.id, 1);
  const plan = task.planTrial(seed, "");
  const files = plan.store(blobs);
  // An import that was killed while it replaced a session leaves that trial pending, and only that session may fill it.
  const free = [...listSlots([entry])].filter((slot) => readAttempt(out, slot).state === "pending" && !held.has(slot));

  function store({ source, session, report }: Incoming, id: string, slot: Slot, earlier?: AttemptRecord): void {
    if (!existsSync(join(out, RUN_FILE))) writeRun(out, run);
    const dir = beginAttempt(out, slot);
    writeFileSync(join(dir, PROMPT), plan.prompt);
    const facts = readLogFacts(dir, copySource(source, dir), undefined);
    const record: AttemptRecord = {
      // A replacement keeps the attempt's id, so that its cost counts once, here and in a merge.
      id: earlier ? identifyAttempt(earlier) : id,
      ...slot,
      seed,
      defects: plan.defects,
      files,
      outcome: facts.failure ? "error" : "finished",
      ...facts,
      changed: [],
      added: [],
      removed: [],
      written: [],
      report: report ?? earlier?.report,
      source: { name: basename(source.path), id },
    };
    finishAttempt(out, record);
    held.set({ slot, id: identifyAttempt(record), record, session, isWhole: true });
    entry.trials = Math.max(entry.trials, slot.trial);
    writeRun(out, run);
  }

  const nextSlot = (): Slot =>
    free.shift() ?? { task: task.id, agent, arm: "", generation: entry.generation, trial: entry.trials + 1 };
  return {
    add: (incoming, id) => store(incoming, id, nextSlot()),
    replace: (incoming, id, { slot, record }) => store(incoming, id, slot, record),
    // An agent that got no trial is left out of the plan.
    close: () => writeRun(out, entry.trials > 0 ? run : { ...before, tasks: run.tasks }),
  };
}

/** Adds the task and the agent to the plan, with no new trial yet. */
function planImport(out: string, before: RunFile, task: Task, agent: string): { run: RunFile; entry: PlanEntry } {
  const refuse = (message: string): never => {
    throw new InputError({ file: out, message });
  };
  if (before.agents.some(({ name, adapter }) => name === agent && adapter !== "import"))
    refuse(`already holds runs of the agent "${agent}". Import under another name.`);
  const other = before.tasks.find(({ id, hash }) => id === task.id && hash !== task.hash);
  if (other) {
    const changed = describeChanges(other.contents, listContents(task.document.value, task.fixture));
    refuse(`holds another version of the task "${task.id}". ${changed}. Choose another --out.`);
  }
  const { run, entries } = extendPlan(out, before, {
    tasks: [task],
    agents: [{ name: agent, adapter: "import", baseline: false, identity: "import", options: {} }],
    setup: { sandbox: "none", options: {}, models: {} },
    trials: 0,
    seed: before.seed,
    rerun: false,
  });
  const [entry] = entries;
  if (!entry) throw new Error("a task has no arm");
  return { run, entry };
}
