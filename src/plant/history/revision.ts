import { InputError } from "../../input/error.ts";
import { hashOf } from "../../input/hash.ts";
import { describeCommits } from "../../kinds/review/change-message.ts";
import { findHunk } from "../../kinds/review/edit.ts";
import { openForPlanting, type Splice } from "../../kinds/review/source.ts";
import { distance } from "../../seen/ranges.ts";
import type { Range } from "../../seen/types.ts";
import { diffSnapshots } from "../../task/change.ts";
import { buildSnapshot, readContent, readFixture } from "../../task/fixture.ts";
import { findMergeBase, readMessages, readRevision, resolveCommit } from "../../task/revision.ts";
import type { Snapshot } from "../../task/snapshot.ts";

/** The files that are planted in: the working tree, a commit, or the head of a pull request. */
export interface Revision {
  tree: Snapshot;
  ref?: string;
  pullRequest?: PullRequest;
}

export interface PullRequest {
  base: string;
  /** By path, the lines that it adds or changes. */
  added: Map<string, Range[]>;
  /** Whether its diff would show this edit as new. It would not if the edit only brings back the base's lines. */
  shows(edit: Splice & { file: string }): boolean;
  /** Its title and description without the commits that have these messages. Nothing if it has none of them. */
  describeWithout(messages: string[]): { title: string; description: string } | undefined;
}

export async function openRevision(
  repo: string,
  { ref, pr, include = [] }: { ref?: string; pr?: string; include?: string[] },
  exclude: string[],
): Promise<Revision> {
  if (pr !== undefined && ref !== undefined)
    throw new InputError("--ref cannot go with --pr, whose HEAD is the commit that is planted. Keep one.");
  if (pr !== undefined) return openPullRequest(repo, pr, exclude, include);
  if (ref === undefined) return { tree: await readFixture(repo, exclude, include) };
  const commit = await resolveCommit(repo, ref);
  return { tree: await readRevision(repo, commit, exclude, include), ref: commit };
}

async function openPullRequest(repo: string, range: string, exclude: string[], include: string[]): Promise<Revision> {
  const [from, to, more] = range.split(/\.{2,3}/);
  if (!from || to === undefined || more !== undefined)
    throw new InputError(
      `--pr "${range}" is not a range. Give BASE..HEAD, such as main..my-branch or abc123~1..abc123.`,
    );
  const ref = await resolveCommit(repo, to || "HEAD");
  const base = await findMergeBase(repo, from, ref);
  if (base === ref) {
    const cause = `--pr ${range} is empty: ${from} already has every commit of ${to || "HEAD"}`;
    throw new InputError(`${cause}. Put the base first. For a change merged by commit M, give M^1..M.`);
  }
  const [before, tree] = [
    await readRevision(repo, base, exclude, include),
    await readRevision(repo, ref, exclude, include),
  ];
  const changes = diffSnapshots(before, tree);
  const messages = await readMessages(repo, base, ref);
  const pullRequest: PullRequest = {
    base,
    added: new Map(changes.flatMap(({ path, added }) => (added.length > 0 ? [[path, added]] : []))),
    shows: (edit) => showsEdit(before, changes.find(({ path }) => path === edit.file)?.from ?? edit.file, tree, edit),
    describeWithout(left) {
      const rest = messages.filter((one) => !left.some((message) => message.replaceAll("\r\n", "\n").trim() === one));
      const [title = "", ...lines] = describeCommits(rest).split("\n");
      return rest.length < messages.length ? { title, description: lines.join("\n").trim() } : undefined;
    },
  };
  return { tree, ref, pullRequest };
}

function showsEdit(base: Snapshot, oldPath: string, head: Snapshot, edit: Splice & { file: string }): boolean {
  const [old, file] = [
    base.files.find(({ path }) => path === oldPath),
    head.files.find(({ path }) => path === edit.file),
  ];
  if (!old || !file) return true;
  const source = openForPlanting(readContent(head, file));
  const splice = { ...edit, start: source.text.indexOf(edit.find) };
  const content = source.apply([splice]);
  const planted = { ...file, path: oldPath, content, hash: hashOf(content), size: content.length };
  const [change] = diffSnapshots(buildSnapshot(base.root, [old]), buildSnapshot(head.root, [planted]));
  const { first, added } = findHunk(source.text, splice);
  const lines: Range = added > 0 ? [first, first + added - 1] : [first - 1, first];
  return change?.added.some((range) => distance(range, lines) === 0) ?? false;
}
