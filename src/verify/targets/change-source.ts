import { lstatSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { decodeText } from "../../input/text.ts";
import type { Change } from "../change.ts";
import { isRealEnvFile } from "../project/env-files.ts";
import type { Target } from "../target.ts";
import { resolveTarget } from "./source-file.ts";

type Side = "before" | "after";

/** A file's text on one side of a change. Only files of the tree are read, since a probe may name any path. */
export function readChangeSource(change: Change, side: Side, file: string): string | undefined {
  if (isRealEnvFile(file)) return undefined;
  const edit = change[side].find(({ path }) => path === file);
  if (edit?.content === null) return undefined;
  if (edit) return typeof edit.content === "string" ? edit.content : decodeText(Buffer.from(edit.content));
  const path = join(change.root, file);
  const present = change.files.includes(file) && lstatSync(path, { throwIfNoEntry: false })?.isFile();
  return present ? decodeText(readFileSync(path)) : undefined;
}

/** The function that `path::name` names on one side of a change, following a file that was moved. */
export async function findTarget(change: Change, side: Side, ref: string): Promise<Target | undefined> {
  const cut = ref.lastIndexOf("::");
  if (cut < 1) return undefined;
  const named = posix.normalize(ref.slice(0, cut).replaceAll("\\", "/"));
  const file = (side === "before" && change.renamed?.get(named)) || named;
  const source = readChangeSource(change, side, file);
  return source === undefined ? undefined : resolveTarget(`${file}${ref.slice(cut)}`, source);
}
