// Follows names through the project's code. A name may mean another function, so a trace must confirm what is found.
import { posix } from "node:path";
import type { Target } from "../../target.ts";
import type { Declaration, ProjectCode } from "./project-code.ts";

const MAX_STEPS = 5;
const MAX_CALLERS = 300;
const MAX_FILES_FOR_NAME = 40;
const MAX_USED = 60;
const MAX_CLASS_TEXT = 4000;
/** Methods that a framework or the language calls, so that their users name only the class. */
const IMPLICIT =
  /^(?:__\w+__|constructor|clean\w*|validate\w*|save|create|update|to_\w+|get_\w+|has_\w*permission|perform_\w+|form_\w+)$/;

/** The target and what may call it, each with its distance: the number of calls, and more where a name is doubtful. */
export function findCallers(code: ProjectCode, target: Target): Map<Declaration, number> {
  const isInside = ({ lines }: Declaration) => lines[0] >= target.lines[0] && lines[1] <= target.lines[1];
  const distances = new Map(
    code
      .listDeclarations(target.file)
      .filter(isInside)
      .map((each) => [each, 0]),
  );
  const ownName = target.name.split(".").at(-1);
  const searched = new Set<string>();
  for (const [callee, distance] of distances) {
    if (distance >= MAX_STEPS || distances.size > MAX_CALLERS || (distance === 0 && callee.name !== ownName)) continue;
    for (const name of [callee.name, IMPLICIT.test(callee.name) && callee.owner]) {
      if (!name || searched.has(`${callee.file} ${name}`) || /^__\w+__$|^constructor$/.test(name)) continue;
      searched.add(`${callee.file} ${name}`);
      for (const [caller, steps] of findMentions(code, callee, name))
        if (!distances.has(caller)) distances.set(caller, distance + steps);
    }
  }
  return distances;
}

/** These declarations, then those that they name in their own files and in the files that those import. */
export function findUsed(code: ProjectCode, starts: Declaration[]): Declaration[] {
  const used = new Set(starts);
  const visible = new Map<string, Declaration[]>();
  for (const user of used) {
    if (used.size >= MAX_USED) break;
    if (!isReadWhole(user)) continue;
    const known = visible.get(user.file) ?? listVisibleFiles(code, user.file).flatMap(code.listDeclarations);
    visible.set(user.file, known);
    for (const each of known) {
      const isSameName = each.name === user.name && each.file === user.file;
      const isCheck = each.owner === user.name && /^(?:clean|validate)/.test(each.name);
      const isCalled = !each.owner || isCheck || user.text.includes(`.${each.name}(`);
      if (user.words.has(each.name) && isCalled && !isSameName && !isApplication(each)) used.add(each);
    }
  }
  return [...used].slice(0, MAX_USED);
}

/** Most of a long class has nothing to do with one route. Its methods are found by their own names. */
export function isReadWhole({ kind, text }: Declaration): boolean {
  return kind !== "class" || text.length < MAX_CLASS_TEXT;
}

function findMentions(code: ProjectCode, callee: Declaration, name: string): [Declaration, number][] {
  const { name: stem, dir } = posix.parse(callee.file);
  const home = callee.owner ?? (/^(?:__init__|index)$/.test(stem) ? posix.basename(dir) : stem);
  const word = new RegExp(`(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`);
  const files = [...code.sources]
    .filter(([, source]) => source.includes(name) && word.test(source))
    .map(([file, source]) => ({ file, steps: file === callee.file || source.includes(home) ? 1 : 2 }))
    .sort((a, b) => a.steps - b.steps);
  return files.slice(0, MAX_FILES_FOR_NAME).flatMap(({ file, steps }) =>
    code
      .listDeclarations(file)
      .filter((each) => each.words.has(name) && !isApplication(each))
      // A class holds the text of its methods, which are callers on their own.
      .filter((each) => each.kind !== "class" || each.text.split(/\bdef /, 1)[0]?.includes(name))
      .map((each): [Declaration, number] => [each, steps]),
  );
}

/** Every route names the application or a router, so those would join everything to everything. */
function isApplication({ kind, name }: Declaration): boolean {
  return kind === "value" && /^(?:app|api|router|bp|blueprint|server|fastify|urlpatterns)$/.test(name);
}

function listVisibleFiles({ listImports }: ProjectCode, file: string): string[] {
  const direct = listImports(file);
  // A package's first file often only passes on what its other files define.
  const passedOn = direct.filter((path) => /(?:^|\/)(?:__init__|index)\.\w+$/.test(path)).flatMap(listImports);
  return [...new Set([file, ...direct, ...passedOn])];
}
