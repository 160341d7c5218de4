import { type Document, readDocument } from "../input/document.ts";
import { InputError, type Problem } from "../input/error.ts";
import { counted } from "../input/words.ts";
import { findSpecs, isBundled } from "../task/discover.ts";
import { findSpecKind } from "./index.ts";
import type { Answers, Task } from "./task.ts";

/** The tasks that the arguments name, or all of their errors at once. `exclude` are paths that no workspace may hold. */
export function loadTasks(args: string[], exclude: string[]): Promise<Task[]> {
  const paths = findSpecs(args);
  return loadSpecs(paths, (document) => findSpecKind(document).load(document, [...exclude, ...paths]));
}

/** The one task that an argument names. */
export async function loadTask(arg: string, exclude: string[]): Promise<Task> {
  const [task, ...more] = await loadTasks([arg], exclude);
  if (task && more.length === 0) return task;
  throw new InputError({ file: arg, message: `names ${more.length + 1} tasks. Name one of them.` });
}

/** The keys of the specs that the arguments name. No fixture is needed. */
export function loadAnswers(args: string[]): Promise<(Answers & { document: Document })[]> {
  return loadSpecs(findSpecs(args), async (document) => {
    const kind = findSpecKind(document);
    const { id, asked, key } = kind.answers?.(document) ?? (await kind.load(document, []));
    return { id, asked, key, document };
  });
}

/**
 * The tasks that this machine can run. Bundled ones that nobody named are left out with a notice, and others are refused.
 * `noSandbox` says why there is none, unless the user chose that.
 */
export function keepRunnable(
  tasks: Task[],
  args: string[],
  noSandbox: string | undefined,
  warn: (message: string) => void,
): Task[] {
  const findLack = (task: Task): string | undefined =>
    task.runsCode && noSandbox !== undefined
      ? `the sandbox, or --sandbox none: ${noSandbox.replace(/\.$/, "")}`
      : task.lacks?.();
  const lacking = tasks.flatMap((task) => [findLack(task) ?? []].flat().map((lack) => ({ task, lack })));
  const refused = lacking.filter(({ task }) => args.length > 0 || !isBundled(task.document.path));
  if (refused.length > 0)
    throw new InputError(
      refused.map(({ task, lack }) => task.document.problem(["id"], `task "${task.id}" needs ${lack}.`)),
    );
  for (const lack of new Set(lacking.map((item) => item.lack))) {
    const ids = lacking.filter((item) => item.lack === lack).map(({ task }) => task.id);
    warn(`left out ${counted(ids.length, "bundled task")} (${ids.join(", ")}). They need ${lack}.`);
  }
  return tasks.filter((task) => !lacking.some((item) => item.task === task));
}

async function loadSpecs<T extends { id: string; document: Document }>(
  paths: string[],
  load: (document: Document) => Promise<T>,
): Promise<T[]> {
  const loaded = new Map<string, T>();
  const problems: Problem[] = [];
  for (const path of paths) {
    try {
      const item = await load(readDocument(path));
      // Ids become folders, and some file systems ignore letter case.
      const sameId = loaded.get(item.id.toLowerCase());
      if (!sameId) loaded.set(item.id.toLowerCase(), item);
      else
        problems.push(
          item.document.problem(["id"], `${sameId.document.file} has the id "${sameId.id}" too. Rename one.`),
        );
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return [...loaded.values()];
}
