// What lets an output folder pass unharmed through git, and through uploads that drop hidden files.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const HEADING = "# Written by overclaim, so that git keeps the evidence as it is.";

/** Git never looks into an ignored folder, so these leave a rule for `out/`, `out/*` or `out/attempts/` in force. */
const GIT_FILES = {
  ".gitattributes": `${HEADING}\n* -text -ident -working-tree-encoding\n`,
  "attempts/.gitignore": `${HEADING}\n!*\n*.[0-9]*.partial\n!**/written/**\n.DS_Store\n`,
};

/** Writes those of the files for git that are missing. One that a user has edited is left alone. */
export function writeGitFiles(out: string): void {
  if (!existsSync(join(out, "attempts"))) return;
  for (const [name, text] of Object.entries(GIT_FILES)) {
    if (!existsSync(join(out, name))) writeFileSync(join(out, name), text);
  }
}

/** Writes each name's leading dot as `%2E`. No upload then drops the file, and git obeys no agent's `.gitignore`. */
export function escapeHiddenNames(path: string): string {
  return path.replace(/(?<=^|\/)(?:\.|%(?=2E|25))/g, (first) => (first === "." ? "%2E" : "%25"));
}
