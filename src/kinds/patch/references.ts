import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { shownPath } from "../../input/document.ts";
import { InputError, messageOf } from "../../input/error.ts";
import { decodeText } from "../../input/text.ts";
import { removeTree } from "../../sandbox/remove.ts";
import { scratchFolder } from "../../sandbox/scratch.ts";
import { findChanges } from "../../task/changes.ts";
import { readContent, readFixture } from "../../task/fixture.ts";
import { git } from "../../task/git.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import { buildTemplate } from "../../task/workspace.ts";
import type { Patch } from "./patch.ts";

/** What a folder of files, or a unified diff, makes of the fixture. */
export async function readPatch(path: string, fixture: Snapshot): Promise<Patch> {
  if (!existsSync(path)) throw new InputError(`${shownPath(path)} does not exist. Check the path.`);
  if (!statSync(path).isDirectory()) return applyDiff(path, fixture);
  const overlay = await readFixture(path, []);
  const hashes = new Map(fixture.files.map((file) => [file.path, file.hash]));
  const differing = overlay.files.filter((file) => file.link === undefined && hashes.get(file.path) !== file.hash);
  return differing.map((file) => ({ path: file.path, content: readContent(overlay, file) }));
}

async function applyDiff(path: string, fixture: Snapshot): Promise<Patch> {
  const dir = scratchFolder();
  try {
    await buildTemplate(fixture, dir);
    const text = decodeText(readFileSync(path)).replace(/\r?\n?$/, "\n");
    const apply = (diff: string): Promise<string> =>
      git(dir, ["apply", "--ignore-whitespace", "--recount", "-"], [diff]);
    // An editor may have given the whole diff CRLF, or the fixture may really have it.
    await (/^@@.*\r$/m.test(text) ? apply(text.replaceAll("\r\n", "\n")) : apply(text)).catch((error) => {
      const cause = messageOf(error)
        .replace(/^git .*? failed: (error: )?/, "")
        .split("\n")[0];
      throw new InputError(
        `${shownPath(path)} does not apply to the fixture (${cause}). Make it again with "git diff".`,
      );
    });
    const { changed, added, removed } = findChanges(fixture, dir);
    return [
      ...[...changed, ...added].map((file) => ({ path: file, content: readFileSync(join(dir, file)) })),
      ...removed.map((file) => ({ path: file, content: null })),
    ];
  } finally {
    await removeTree(dir);
  }
}
