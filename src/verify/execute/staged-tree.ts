import { applyEdit, copyListed, type Edit } from "../../task/copy.ts";
import { isRealEnvFile } from "../project/env-files.ts";
import type { Tree } from "../project/tree.ts";

/** Copies the files of `root` to `folder`, with the edits applied and without any real `.env`. */
export function stageTree(
  { root, files, edits, installed }: { root: string; files: string[]; edits: Edit[]; installed: string[] },
  folder: string,
): Tree {
  const [kept, applied] = [
    files.filter((file) => !isRealEnvFile(file)),
    edits.filter(({ path }) => !isRealEnvFile(path)),
  ];
  copyListed(root, kept, folder, installed);
  for (const edit of applied) applyEdit(folder, edit);
  const removed = new Set(applied.filter(({ content }) => content === null).map(({ path }) => path));
  const staged = new Set([...kept, ...applied.map(({ path }) => path)]);
  return { folder, files: [...staged].filter((file) => !removed.has(file)) };
}
