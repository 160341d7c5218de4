import { join } from "node:path";
import { updateFile } from "./file.ts";

/** Writes summaries and reports, by file name, at the top of `out/`. */
export function writeDerived(out: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) updateFile(join(out, name), content);
}
