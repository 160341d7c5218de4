import { type Document, readDocument } from "../input/document.ts";
import { InputError, type Problem } from "../input/error.ts";
import { findSpecs } from "../task/discover.ts";
import type { Answers, Task } from "../task/kind.ts";
import { kindOf } from "./kinds.ts";

/** The tasks that the arguments name, or all of their errors at once. `exclude` are paths that no workspace may hold. */
export function loadTasks(args: string[], exclude: string[]): Promise<Task[]> {
  const paths = findSpecs(args);
  return eachSpec(paths, (document) => kindOf(document).load(document, [...exclude, ...paths]));
}

/** The one task that an argument names. */
export async function loadTask(arg: string, exclude: string[]): Promise<Task> {
  const [task, ...more] = await loadTasks([arg], exclude);
  if (task && more.length === 0) return task;
  throw new InputError({ file: arg, message: `names ${more.length + 1} tasks. Name one of them.` });
}

/** The keys of the specs that the arguments name. No fixture is needed. */
export function loadAnswers(args: string[]): Promise<(Answers & { document: Document })[]> {
  return eachSpec(findSpecs(args), async (document) => ({ ...kindOf(document).answers(document), document }));
}

async function eachSpec<T extends { id: string; document: Document }>(
  paths: string[],
  load: (document: Document) => Promise<T>,
): Promise<T[]> {
  const loaded = new Map<string, T>();
  const problems: Problem[] = [];
  for (const path of paths) {
    try {
      const item = await load(readDocument(path));
      // Ids become folders, and some file systems ignore letter case.
      const twin = loaded.get(item.id.toLowerCase());
      if (!twin) loaded.set(item.id.toLowerCase(), item);
      else
        problems.push(item.document.problem(["id"], `${twin.document.file} has the id "${twin.id}" too. Rename one.`));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return [...loaded.values()];
}
