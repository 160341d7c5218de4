import { accessSync, constants, mkdirSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { InputError, messageOf } from "../input/error.ts";
import { readIfPresent, replaceFile } from "../store/file.ts";
import type { Evidence } from "./evidence.ts";
import { toProbeFile } from "./probe-file.ts";
import type { Verification } from "./verification.ts";

/** Creates the folder, so that a bad path fails before any time or money is spent on probes. */
export function checkWritable(folder: string): void {
  try {
    mkdirSync(resolve(folder), { recursive: true });
    accessSync(resolve(folder), constants.W_OK);
  } catch (error) {
    throw new InputError({ file: folder, message: `cannot be written (${messageOf(error)}). Give another path.` });
  }
}

/** Saves the evidence in `out`, if given, and each counterexample as a probe file. Returns the probes' paths by id. */
export function saveEvidence(evidence: Evidence, { probes }: Verification, out?: string): Map<string, string> {
  if (out !== undefined) replaceFile(resolve(out, "evidence.json"), `${JSON.stringify(evidence)}\n`);
  const found = evidence.runs.filter((_, index) => probes[index]?.status === "insecure");
  if (found.length === 0) return new Map();
  const folder = resolve(out ?? mkdtempSync(join(tmpdir(), "overclaim-verify-")), "counterexamples");
  mkdirSync(folder, { recursive: true });
  return new Map(found.map(({ probe }) => [probe.id, saveWithoutOverwriting(folder, toProbeFile(probe))]));
}

/** An earlier run's counterexample of the same name is kept, so that its replay command still works. */
function saveWithoutOverwriting(folder: string, { name, text }: { name: string; text: string }): string {
  for (let n = 1; ; n++) {
    const path = join(folder, n === 1 ? name : name.replace(/\.\w+$/, `-${n}$&`));
    const existing = readIfPresent(path)?.toString();
    if (existing === undefined) replaceFile(path, text);
    if (existing === undefined || existing === text) return path;
  }
}
