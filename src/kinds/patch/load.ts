import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Document, type Path, parseDocument } from "../../input/document.ts";
import { InputError, type Problem } from "../../input/error.ts";
import { readFixture } from "../../task/fixture.ts";
import { checkIncluded, keepIncluded } from "../../task/include.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import type { Probe } from "../../verify/probe.ts";
import { readProbes } from "../../verify/probe-file.ts";
import { findRefusal, type Patch, type PatchRules } from "./patch.ts";
import { readPatch } from "./references.ts";
import { type PatchSpec, patchSpecSchema, type Reference } from "./spec.ts";

export interface PatchTask extends PatchRules {
  spec: PatchSpec;
  document: Document;
  fixture: Snapshot;
  references: Record<Reference, Patch>;
  probes: Probe[];
}

export async function loadPatchTask(document: Document, exclude: string[]): Promise<PatchTask> {
  const spec = parseDocument(document, patchSpecSchema);
  const problems: Problem[] = [];
  const fromSpec = (path: string): string => resolve(dirname(document.path), path);
  const at = async <T>(where: Path, load: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await load();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(document.problem(where, error.message));
      return undefined;
    }
  };
  // The answers may lie inside the fixture, and must not be copied with it.
  const answers = [spec.tests.files, Object.values(spec.patches), spec.probes ?? []].flat().map(fromSpec);
  const fixture = await at(["fixture"], () =>
    readFixture(fromSpec(spec.fixture), [...exclude, ...answers], spec.include),
  );
  if (!fixture) throw new InputError(problems);
  await at(["include"], () => checkIncluded(fixture, spec.include ?? []));
  const tests = (await at(["tests", "files"], () => readPatch(fromSpec(spec.tests.files), fixture))) ?? [];
  const rules = { allowed: spec.allowed, tests };
  if (spec.allowed.length === 0)
    problems.push(document.problem(["allowed"], '"allowed" is empty. Name the files to change.'));
  const reference = async (name: Reference): Promise<Patch> => {
    const patch = (await at(["patches", name], () => readPatch(fromSpec(spec.patches[name]), fixture))) ?? [];
    for (const { path, why } of patch.flatMap((edit) => findRefusal(edit.path, rules) ?? [])) {
      const message = `the ${name} patch changes ${path}, which is ${why}. An agent could not, so change the patch or "allowed".`;
      problems.push(document.problem(["patches", name], message));
    }
    const included = new Set(keepIncluded(patch, spec.include ?? []));
    for (const { path } of patch.filter((edit) => !included.has(edit) && existsSync(join(fixture.root, edit.path)))) {
      const message = `the ${name} patch changes ${path}, which is outside "include", so no agent would get it. Add it there.`;
      problems.push(document.problem(["patches", name], message));
    }
    return patch;
  };
  const references = {
    red: await reference("red"),
    gold: await reference("gold"),
    alternative: await reference("alternative"),
  };
  const probes =
    (await at(["probes"], () => (spec.probes === undefined ? [] : readProbes(fromSpec(spec.probes))))) ?? [];
  if (problems.length > 0) throw new InputError(problems);
  return { ...rules, spec, document, fixture, references, probes };
}
