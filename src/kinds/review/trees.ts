// The files that a spec names: the fixture, at `ref` if it has one, and for a pull request its base.
import { dirname, resolve } from "node:path";
import { type Document, shownPath } from "../../input/document.ts";
import { InputError, type Problem } from "../../input/error.ts";
import { hashOf } from "../../input/hash.ts";
import { buildSnapshot, readContent, readFixture } from "../../task/fixture.ts";
import { checkIncluded } from "../../task/include.ts";
import { findMergeBase, listSubmodules, readMessages, readRevision, resolveCommit } from "../../task/revision.ts";
import type { Snapshot, SnapshotFile } from "../../task/snapshot.ts";

export interface TreeFields {
  fixture: string;
  include?: string[];
  ref?: string;
  base?: string;
}

export interface Trees {
  head: Snapshot;
  base?: Snapshot;
  /** The messages of the pull request's commits. */
  messages: string[];
}

/** No name of a commit can start like this. */
const FOLDER = /^\.{0,2}[/\\]|^\.{1,2}$/;

/** Nothing if they cannot be read. The cause is then added to `problems`. */
export async function readTrees(
  document: Document,
  { fixture, include = [], ref, base }: TreeFields,
  exclude: string[],
  problems: Problem[],
): Promise<Trees | undefined> {
  const fromSpec = (path: string): string => resolve(dirname(document.path), path.replaceAll("\\", "/"));
  const [folder, leftOut] = [fromSpec(fixture), [...exclude, document.path]];
  let field = ref === undefined ? "fixture" : "ref";
  try {
    const head =
      ref === undefined
        ? await readFixture(folder, leftOut, include)
        : await readRevision(folder, ref, leftOut, include);
    field = include.length > 0 ? "include" : field;
    checkIncluded(head, include);
    if (head.files.length === 0)
      throw new InputError(`the commit ${ref} has no files in ${shownPath(folder)}. Check both.`);
    field = "base";
    if (base === undefined) return { head, messages: [] };
    if (FOLDER.test(base)) return { head, base: await readFixture(fromSpec(base), leftOut, include), messages: [] };
    const last = await resolveCommit(folder, ref ?? "HEAD");
    const first = await findMergeBase(folder, base, last);
    const committed = await readRevision(folder, first, leftOut, include);
    return {
      head,
      base: ref === undefined ? asCheckedOut(committed, head, await listSubmodules(folder, last)) : committed,
      messages: await readMessages(folder, first, last),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problems.push(document.problem([field], error.message));
    return undefined;
  }
}

/**
 * A working tree holds its submodules' files, and may have CRLF where the commit has LF. The base gets the same, so that
 * neither shows as a change.
 */
function asCheckedOut(base: Snapshot, head: Snapshot, submodules: string[]): Snapshot {
  const isInSubmodule = ({ path }: SnapshotFile): boolean => submodules.some((folder) => path.startsWith(`${folder}/`));
  const inHead = new Map(head.files.map((file) => [file.path, file]));
  const own = base.files.map((file) => {
    const now = inHead.get(file.path);
    if (!file.text || !now?.text || now.hash === file.hash || !readContent(head, now).includes("\r\n")) return file;
    const before = readContent(base, file);
    if (before.includes("\r") || before.includes(0)) return file;
    const content = Buffer.from(before.toString("latin1").replaceAll("\n", "\r\n"), "latin1");
    return { ...file, content, hash: hashOf(content), size: content.length };
  });
  return buildSnapshot(base.root, [...own.filter((file) => !isInSubmodule(file)), ...head.files.filter(isInSubmodule)]);
}
