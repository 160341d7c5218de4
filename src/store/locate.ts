import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { InputError } from "../input/error.ts";
import { nearest } from "../input/nearest.ts";
import type { AttemptRecord } from "./attempt-record.ts";
import { attemptDir, attemptName, listSlots, readAttempt, type Slot } from "./attempts.ts";
import { RUN_FILE, type RunFile, readRun } from "./run-file.ts";

export interface LocatedAttempt {
  out: string;
  run: RunFile;
  slot: Slot;
  dir: string;
  record: AttemptRecord;
}

/** The finished attempt that a user means: by its folder, a file in that folder, or its name within `out`. */
export function locateAttempt(given: string, defaultOut: string): LocatedAttempt {
  const { out, name } = locateByPath(given) ?? {
    out: defaultOut,
    name: given.replaceAll("\\", "/").replace(/^attempts\/|\/$/g, ""),
  };
  const run = readRun(out);
  const slots = [...listSlots(run.plan)];
  const slot = slots.find((planned) => [name, `${name}/1`].includes(attemptName(planned)));
  if (!slot) {
    const names = slots.map(attemptName);
    const near = nearest(name, names);
    const remedy = near ? `Did you mean ${near}?` : `An attempt is named TASK/AGENT/TRIAL, such as ${names[0]}.`;
    throw new InputError({ file: out, message: `holds no attempt "${name}". ${remedy}` });
  }
  const stored = readAttempt(out, slot);
  const dir = attemptDir(out, slot);
  if (stored.state === "finished") return { out, run, slot, dir, record: stored.record };
  const message =
    stored.state === "pending"
      ? "is pending. Repeat the run's command to finish it."
      : `${stored.cause}. Run it again with --retry-errors.`;
  throw new InputError({ file: dir, message });
}

function locateByPath(given: string): { out: string; name: string } | undefined {
  if (!existsSync(given)) return undefined;
  const dir = statSync(given).isDirectory() ? resolve(given) : dirname(resolve(given));
  const out = resolve(dir, "../../../..");
  if (!existsSync(join(out, RUN_FILE))) return undefined;
  return { out: relative(".", out) || ".", name: relative(join(out, "attempts"), dir) };
}
