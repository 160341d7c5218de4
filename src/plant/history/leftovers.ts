import { extname } from "node:path";
import { findLinesAt } from "./commits.ts";
import { listIncreased, readNames } from "./names.ts";
import { type Outline, type Run, readKeys } from "./outline.ts";
import type { Part } from "./parts.ts";
import type { Fix, Skip } from "./read-fix.ts";
import { countWord, type Today } from "./today.ts";

/** Checks that the restored code needs no name that is gone, and leaves none unused. */
export async function checkNames(
  fix: Fix,
  { file, hunks }: Part,
  today: Today,
  clean: Outline,
  planted: Outline,
): Promise<Skip | undefined> {
  const countCommas = (outline: Outline, run: Run): number =>
    readKeys(outline, run).filter((key) => key === ",").length;
  const breaksCalls = ({ role, buggy, fixed }: Part["hunks"][number]): boolean =>
    role === "signature" &&
    (clean.code.language.syntax.checksTypes || countCommas(file.buggy, buggy) !== countCommas(file.fixed, fixed));
  if (hunks.some(breaksCalls)) return { reason: "breaks-build", detail: "it changed a function's signature" };
  const [then, before, after] = [readNames(file.buggy), readNames(clean), readNames(planted)];
  const missing = listIncreased(before.unresolved, after.unresolved).find(
    (name) => !before.unresolved.has(name) && (then.declared.has(name) || before.declared.has(name)),
  );
  const restored = hunks
    .flatMap(({ buggy }) => listNames(file.buggy, buggy))
    .filter((name) => !after.declared.has(name));
  const isUsedElsewhere = (name: string): boolean => today.countWord(name) > countWord(clean.code.text, name);
  const dropped = [...before.declared].find(
    (name) => !after.declared.has(name) && defines(clean, name) && isUsedElsewhere(name),
  );
  const gone = missing ?? dropped ?? (await findDeleted(fix, file.path, restored, today));
  if (gone) return { reason: "breaks-build", detail: `nothing would declare ${gone}` };

  const [unused] = listIncreased(before.unused, after.unused);
  if (unused && clean.code.language.name === "Go")
    return { reason: "breaks-build", detail: `${unused} would be unused` };
  // A helper that came with the fix may be a method, or lie in another file.
  const isOrphan = (name: string): boolean =>
    today.countWord(name) - countWord(clean.code.text, name) + countWord(planted.code.text, name) === 1 &&
    fix.files.some(({ buggy, fixed }) => defines(fixed, name) && !defines(buggy, name));
  const left = unused ?? hunks.flatMap(({ fixed }) => listNames(file.fixed, fixed)).find(isOrphan);
  return left ? { reason: "leaves-trace", detail: `${left} would be unused` } : undefined;
}

/** A name that the project then defined, and that no source holds today. A library's names were never defined in it. */
async function findDeleted({ parent }: Fix, path: string, names: string[], today: Today): Promise<string | undefined> {
  for (const name of new Set(names.filter((one) => today.countWord(one) === 0))) {
    const lines = await findLinesAt(today.root, parent, name, `*${extname(path)}`);
    const definition = new RegExp(
      `\\b(?:func(?: \\(.*?\\))?|function|def|fn|class|type|struct|enum|const|static|var|let|(?:public|private|protected) [^=(]*) ${name}\\b|^\\s*(?:(?:self|this)\\.)?${name}(?: =|\\(.*\\) \\{| +[\\w*[]\\S*$)`,
    );
    if (lines.some((line) => definition.test(line))) return name;
  }
  return undefined;
}

function defines({ functions }: Outline, name: string): boolean {
  return functions.some((one) => one.name === name);
}

function listNames({ tokens }: Outline, { from, to }: Run): string[] {
  return tokens
    .slice(from, to)
    .flatMap(({ key, kind }) => (kind.endsWith("identifier") && /^\w+$/.test(key) ? key : []));
}
