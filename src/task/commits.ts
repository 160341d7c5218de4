// How a snapshot is stored in git: the same for an agent's workspace and for working out its diff.
import { readContent } from "./fixture.ts";
import { FILE_TIME } from "./pristine.ts";
import type { Snapshot } from "./snapshot.ts";

export const BASE_BRANCH = "main";
/** In a pull request, this branch is checked out, one commit after `BASE_BRANCH`. */
export const CHANGE_BRANCH = "change";

/** Writes one pack with no deltas and no reflog, so that nothing but the content tells one file from another. */
export const IMPORT_ARGS = [
  ...["-c", "fastimport.unpackLimit=0", "-c", "core.logAllRefUpdates=false", "-c", "pack.compression=1"],
  ...["fast-import", "--quiet", "--done", "--depth=0"],
];

/** The input of `git fast-import`: one commit, or two for a pull request. */
export function* streamCommits(snapshot: Snapshot): Generator<Buffer> {
  const { change } = snapshot;
  yield* streamCommit(change?.base ?? snapshot, BASE_BRANCH, "Initial commit");
  if (change) yield* streamCommit(snapshot, CHANGE_BRANCH, change.message, BASE_BRANCH);
  yield Buffer.from("done\n");
}

function* streamCommit(snapshot: Snapshot, branch: string, message: string, parent?: string): Generator<Buffer> {
  const header = `commit refs/heads/${branch}\ncommitter Developer <dev@example.com> ${FILE_TIME} +0000\n`;
  yield withData(header, Buffer.from(`${message}\n`));
  if (parent) yield Buffer.from(`from refs/heads/${parent}\ndeleteall\n`);
  for (const file of snapshot.files) {
    const mode = file.link !== undefined ? "120000" : file.executable ? "100755" : "100644";
    const path = file.path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
    yield withData(`M ${mode} inline "${path}"\n`, readContent(snapshot, file));
  }
  yield Buffer.from("\n");
}

function withData(command: string, data: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`${command}data ${data.length}\n`), data]);
}
