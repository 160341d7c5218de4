import { languageOf } from "../../language/index.ts";
import { isTestFile } from "../../task/test-files.ts";
import { openSources } from "../attack/sources.ts";
import type { Change } from "../change.ts";
import type { Target } from "../target.ts";
import { readChangeSource } from "./change-source.ts";
import { type ChangedFile, MAX_SOURCE } from "./changed-file.ts";
import { type Constant, findUses } from "./constants.ts";
import { listImportedFiles } from "./imported-files.ts";
import { findOwners, parseSourceFile, toTarget } from "./source-file.ts";

export interface ConstantUsers {
  /** The lines that use a changed constant count as their changed lines. */
  targets: Target[];
  used: Set<Constant>;
}

/** The functions that use a changed constant, in its own file or in one that imports that file. */
export async function findConstantUsers(change: Change, changed: ChangedFile[]): Promise<ConstantUsers> {
  const found: ConstantUsers = { targets: [], used: new Set() };
  const homes = changed.filter(({ constants }) => constants.length > 0);
  if (homes.length === 0) return found;
  for (const file of new Set([...change.files, ...homes.map((home) => home.file)])) {
    const runtime = languageOf(file)?.verification?.runtime;
    if (!runtime || isTestFile(file)) continue;
    const text = readChangeSource(change, "after", file) ?? "";
    const isMentioned = ({ name }: Constant) => text.includes(name);
    if (text.length > MAX_SOURCE || !homes.some((home) => home.constants.some(isMentioned))) continue;
    const parsed = await parseSourceFile(file, text);
    if (!parsed) continue;
    const visible = [file, ...listImportedFiles(file, parsed.code.root, await openSources(change, runtime))];
    const constants = homes.flatMap((home) => (visible.includes(home.file) ? home.constants.filter(isMentioned) : []));
    if (constants.length === 0) continue;
    const uses = findUses(parsed.code, constants);
    for (const definition of parsed.definitions) {
      const own = uses.filter(({ line }) => findOwners(parsed, line).includes(definition));
      if (own.length === 0) continue;
      for (const { constant } of own) found.used.add(constant);
      const target = toTarget(
        parsed,
        definition,
        own.map(({ line }) => line),
      );
      found.targets.push({ ...target, constants: [...new Set(own.map(({ constant }) => constant.name))] });
    }
  }
  return found;
}
