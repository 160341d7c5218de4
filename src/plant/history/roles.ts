import type { Hunk, Versions } from "./hunks.ts";
import { functionsAround, listStatements, type Outline, type Run, readKeys, type Statement } from "./outline.ts";

/**
 * What a hunk does. Only `logic` can be the bug. A `definition` adds or removes an import, function or constant, and a
 * `signature` changes how a function is called.
 */
export type Role = "logic" | "definition" | "signature" | "message" | "tidying";

const IMPORT = /^(?:import_\w+|use_declaration|package_\w+)$/;
const DEFINITION = /declaration$|definition$|_item$|^export_statement$/;
/** A statement that gives a name its value, or exports it. */
const ASSIGNMENT = /^[\w$.]+(?::[^=]+)? = /;

export function findRole(hunk: Hunk, { buggy, fixed }: Versions): Role {
  const sides: [Outline, Run][] = [
    [buggy, hunk.buggy],
    [fixed, hunk.fixed],
  ];
  const filled = sides.filter(([, { from, to }]) => from < to);
  const everySide = (test: (outline: Outline, run: Run) => boolean): boolean => filled.every((side) => test(...side));
  const isAddedOrRemoved = hunk.statements !== undefined && filled.length === 1;
  if (everySide(isImport) || (isAddedOrRemoved && everySide(isDefinition))) return "definition";
  if (everySide(isLogging) || (!hunk.statements && everySide(isMessage))) return "message";
  if (isRename(hunk, { buggy, fixed }) || everySide(isModifier)) return "tidying";
  return !hunk.statements && filled.some((side) => isSignature(...side)) ? "signature" : "logic";
}

function isModifier(outline: Outline, run: Run): boolean {
  return readKeys(outline, run).every((key) =>
    /^(?:final|readonly|public|protected|private|pub|@|Override)$/.test(key),
  );
}

function isImport(outline: Outline, run: Run): boolean {
  return findStatements(outline, run).every(
    (one) =>
      IMPORT.test(one.kind) || /^(?:const|let|var) [^=]*= require \( \S+ \)$/.test(readKeys(outline, one).join(" ")),
  );
}

function isDefinition(outline: Outline, run: Run): boolean {
  return findStatements(outline, run).every(
    ({ kind, start, end }) =>
      functionsAround(outline, start).length === 0 &&
      (DEFINITION.test(kind) || ASSIGNMENT.test(outline.code.text.slice(start, end))),
  );
}

function isLogging(outline: Outline, run: Run): boolean {
  const { text, language } = outline.code;
  return findStatements(outline, run).every(({ start, end }) => {
    const callee = /^([\w$.:!]+)\(/.exec(text.slice(start, end))?.[1];
    return callee !== undefined && language.idioms.logging.test(callee);
  });
}

/** Whether the run lies in the text of an error. */
function isMessage(outline: Outline, { from, to }: Run): boolean {
  const [statement] = findStatements(outline, { from, to });
  const lead = readKeys(outline, { from: statement?.from ?? from, to: from }).join("");
  return (
    /(?:Error|Exception|Errorf|errors\.New|panic!?|^raise[\w.]+)\(/.test(lead) &&
    outline.tokens.slice(from, to).some(({ kind }) => /string/.test(kind))
  );
}

/** Whether each name that differs is gone from the file, and its successor is new to it. */
function isRename(hunk: Hunk, { buggy, fixed }: Versions): boolean {
  const [old, now] = [readKeys(buggy, hunk.buggy), readKeys(fixed, hunk.fixed)];
  const count = ({ tokens }: Outline, name?: string): number =>
    tokens.filter(({ key, kind }) => key === name && kind.endsWith("identifier")).length;
  // Another import is another function, and no new name for the same one.
  const imported = buggy.top.statements.flatMap((one) => (isImport(buggy, one) ? readKeys(buggy, one) : []));
  const isRenamed = (name: string, successor?: string): boolean =>
    !imported.includes(name) &&
    count(buggy, name) > 1 &&
    count(fixed, name) === 0 &&
    count(buggy, successor) === 0 &&
    count(fixed, successor) === count(buggy, name);
  return old.length === now.length && old.every((key, at) => key === now[at] || isRenamed(key, now[at]));
}

function isSignature(outline: Outline, { from, to }: Run): boolean {
  const start = outline.tokens[from]?.start ?? 0;
  const owner = outline.functions.findLast((one) => one.start <= start && start < one.bodyStart);
  // A default value is logic, and so is all of a callback, which only its own statement calls.
  const isDefault = outline.tokens[from - 1]?.key === "=" && !readKeys(outline, { from, to }).includes(",");
  return owner !== undefined && owner.name !== "" && !isDefault;
}

/** The outermost statements within the run, or else the innermost one around it. */
function findStatements({ top }: Outline, { from, to }: Run): Statement[] {
  const all = listStatements(top);
  const within = all.filter((one) => one.from >= from && one.to <= to);
  if (within.length === 0) return all.filter((one) => one.from <= from && one.to >= to).slice(-1);
  return within.filter(
    (one) => !within.some((outer) => outer !== one && outer.start <= one.start && outer.end >= one.end),
  );
}
