import { splitPatch } from "../../task/change.ts";
import { git } from "../../task/git.ts";

/** By path, each part of a pull request's diff that adds or removes text. */
export async function readDiffs(workspace: string, base: string): Promise<Map<string, string>> {
  const diff = (...options: string[]) => git(workspace, ["diff", ...options, base, "HEAD", "--"]);
  const parts = splitPatch(await diff("--name-status", "-z"), await diff("--patch"));
  return new Map(parts.filter(({ text }) => /\n@@ .*\n[-+][ \t]*\S/s.test(text)).map(({ path, text }) => [path, text]));
}
